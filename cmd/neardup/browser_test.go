package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is one of a browser's. Its keys and clicks are real input, not events made by a script.
type tab interface {
	navigate(link string) error
	evaluate(expression string) (string, error)
	press(keys string) error
	click(x, y float64, times int) error
	another() (tab, error)
}

// inBrowsers runs a test in each browser that is installed.
func inBrowsers(t *testing.T, test func(t *testing.T, first tab)) {
	for program, start := range map[string]func(*testing.T, string) (tab, error){"chromium": startChromium, "firefox-esr": startFirefox} {
		t.Run(program, func(t *testing.T) {
			path, err := exec.LookPath(program)
			if err != nil {
				t.Skip("needs " + program + " on the PATH")
			}
			first, err := start(t, path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, first)
		})
	}
}

type chromiumTab struct{ ctx context.Context }

func startChromium(t *testing.T, path string) (tab, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WindowSize(1300, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("accept-lang", "en"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return chromiumTab{ctx}, nil
}

func (c chromiumTab) navigate(link string) error { return chromedp.Do(c.ctx, chromedp.Navigate(link)) }

func (c chromiumTab) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

func (c chromiumTab) press(keys string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(keys)) }

func (c chromiumTab) click(x, y float64, times int) (err error) {
	for count := 1; count <= times && err == nil; count++ {
		err = chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y, chromedp.ClickCount(count)))
		time.Sleep(betweenClicks)
	}
	return err
}

func (c chromiumTab) another() (tab, error) {
	ctx, _ := chromedp.NewContext(c.ctx) // it ends with the browser
	return chromiumTab{ctx}, nil
}

// betweenClicks lets the page show the next item before the second click of a double click.
const betweenClicks = 150 * time.Millisecond

// firefoxTab speaks Marionette, which Firefox has built in.
type firefoxTab struct {
	connection net.Conn
	replies    *bufio.Reader
	handle     string
}

func startFirefox(t *testing.T, path string) (tab, error) {
	profile := t.TempDir()
	preferences := `user_pref("marionette.port", 0); user_pref("intl.accept_languages", "en"); user_pref("network.dns.disabled", true);`
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600); err != nil {
		return nil, err
	}
	browser := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	browser.Env = append(os.Environ(), "HOME="+profile)
	if err := browser.Start(); err != nil {
		return nil, err
	}
	var f firefoxTab
	t.Cleanup(func() {
		if f.connection == nil || f.send("Marionette:Quit", struct{}{}, nil) != nil {
			_ = browser.Process.Kill()
		}
		_ = browser.Wait()
	})
	for start := time.Now(); f.connection == nil; time.Sleep(100 * time.Millisecond) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			f.connection, _ = net.Dial("tcp", "127.0.0.1:"+string(port))
		}
		if time.Since(start) > 2*time.Minute {
			return nil, errors.New("the browser has opened no port")
		}
	}
	f.replies = bufio.NewReader(f.connection)
	_, err := f.receive() // the greeting
	var window struct{ Value string }
	err = cmp.Or(err, f.connection.SetDeadline(time.Now().Add(5*time.Minute)),
		f.send("WebDriver:NewSession", struct{}{}, nil), f.send("WebDriver:GetWindowHandle", struct{}{}, &window))
	return firefoxTab{f.connection, f.replies, window.Value}, err
}

func (f firefoxTab) receive() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.replies, message)
	return message, err
}

func (f firefoxTab) send(command string, parameters, result any) error {
	request, _ := json.Marshal([]any{0, 1, command, parameters})
	if _, err := fmt.Fprintf(f.connection, "%d:%s", len(request), request); err != nil {
		return err
	}
	message, err := f.receive()
	var failure *struct{ Message string }
	if err := cmp.Or(err, json.Unmarshal(message, &[]any{nil, nil, &failure, result})); err != nil || failure == nil {
		return err
	}
	return errors.New(command + ": " + failure.Message)
}

type object = map[string]any

func (f firefoxTab) do(command string, parameters, result any) error {
	return cmp.Or(f.send("WebDriver:SwitchToWindow", object{"handle": f.handle}, nil), f.send("WebDriver:"+command, parameters, result))
}

func (f firefoxTab) navigate(link string) error { return f.do("Navigate", object{"url": link}, nil) }

func (f firefoxTab) evaluate(expression string) (string, error) {
	var result struct{ Value string }
	err := f.do("ExecuteScript", object{"script": "return " + expression, "args": []any{}}, &result)
	return result.Value, err
}

func (f firefoxTab) press(keys string) error {
	var actions []object
	for _, key := range strings.NewReplacer(kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.Backspace, "\ue003").Replace(keys) {
		stroke := []object{{"type": "keyDown", "value": string(key)}, {"type": "keyUp", "value": string(key)}}
		if unicode.IsUpper(key) {
			const shift = "\ue008"
			stroke = slices.Concat([]object{{"type": "keyDown", "value": shift}}, stroke, []object{{"type": "keyUp", "value": shift}})
		}
		actions = append(actions, stroke...)
	}
	return f.do("PerformActions", object{"actions": []object{{"type": "key", "id": "keys", "actions": actions}}}, nil)
}

func (f firefoxTab) click(x, y float64, times int) error {
	actions := []object{{"type": "pointerMove", "x": int(x), "y": int(y)}}
	for range times {
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0},
			object{"type": "pause", "duration": betweenClicks.Milliseconds()})
	}
	return f.do("PerformActions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": actions}}}, nil)
}

func (f firefoxTab) another() (tab, error) {
	var window struct{ Handle string }
	err := f.do("NewWindow", object{"type": "tab"}, &window)
	return firefoxTab{f.connection, f.replies, window.Handle}, err
}
