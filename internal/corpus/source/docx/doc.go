// Package docx turns the body of a Word document into plain UTF-8 text, a paragraph at a time.
//
// Two passages that say different things must not give the same text. So what plain
// text lacks is spelled out:
//
//	A. and 1.                 automatic numbers
//	x^{2}, H_{2}O             superscript and subscript
//	<line>…</line>            underline; also <wave> and <double>
//	<dot>…</dot>              emphasis dots; also <s> for struck out and <box> for framed
//	$\frac{a}{b}$             a formula, close to LaTeX
//	{EQ \f(a,b)}              a formula in a field
//	[picture 1a2b3c4d5e6f]    a picture, drawing or embedded object, by a digest
//	[symbol Wingdings FC]     a character that only its font gives a meaning
//	[note …]                  a footnote or endnote
//
// Elements are told by their local names, which the transitional and the strict format share.
package docx
