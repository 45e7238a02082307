// Package pick makes the text, content, id and rank of each record from the values of
// its columns, by the plans of the package column. It writes nested values and chats
// in one way, so that a record reads alike in every format.
package pick
