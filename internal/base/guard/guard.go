// Package guard has the checks by which the servers keep out other users of the machine, and web pages.
package guard

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

// HeaderTimeout is how long a client may take to send a request's header.
const HeaderTimeout = 10 * time.Second

// A Token is the secret that a request must know.
type Token string

// NewToken returns a random one.
func NewToken() Token { return Token(rand.Text()) }

// Is takes a time that says nothing about how much of a guess is right.
func (t Token) Is(guess string) bool {
	return subtle.ConstantTimeCompare([]byte(guess), []byte(t)) == 1
}

// SetHeaders keeps a reply out of caches and of other sites' pages.
func SetHeaders(h http.Header, contentPolicy string) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
}

// HasForeignHost reports whether a request names anything but this machine's loopback interface, as
// it does if a site has made its own name resolve to that. The port is free, as a tunnel may change it.
func HasForeignHost(r *http.Request) bool {
	name := (&url.URL{Host: r.Host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name != "localhost" && (err != nil || !address.IsLoopback())
}

// HasForeignOrigin reports whether a browser has sent a request for another site's page.
func HasForeignOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin != "" && origin != "http://"+r.Host
}
