package serve

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/neardup/neardup/internal/base/phrase"
)

// The other tests hold each request and reply to its schema. These see to what is left out.

type described struct {
	Info       struct{ Description string }
	Paths      map[string]map[string]any
	Components struct {
		Responses map[string]struct{ Description string }
		Schemas   map[string]struct {
			Properties map[string]struct{ MaxItems, Maximum int }
		}
	}
}

func readDescription(t *testing.T) (d described) {
	if err := json.Unmarshal(description, &d, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheDescriptionHasEveryRouteAndNoOther(t *testing.T) {
	got, want := map[string]bool{}, map[string]bool{}
	for path, operations := range readDescription(t).Paths {
		for method := range operations {
			got[strings.ToUpper(method)+" "+path] = true
		}
	}
	for path, route := range new(Server).newRoutes() {
		want[route.method+" "+path] = true
	}
	if !maps.Equal(got, want) {
		t.Errorf("it has %v, and the server %v", got, want)
	}
}

func fieldNames(of reflect.Type) (names []string) {
	for field := range of.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if options == "embed" {
			names = append(names, fieldNames(field.Type)...)
		} else if name != "" {
			names = append(names, name)
		}
	}
	return names
}

func TestTheDescriptionHasEveryFieldAndNoOther(t *testing.T) {
	schemas := readDescription(t).Components.Schemas
	for name, value := range map[string]any{
		"NewRecord": record{}, "MatchRequest": matchRequest{}, "AddRequest": records{}, "CheckAndAddRequest": checkAndAddRequest{},
		"RemoveRequest": removeRequest{}, "Match": match{}, "MatchReply": matchReply{}, "AddReply": addReply{},
		"CheckAndAddReply": checkAndAddReply{}, "RemoveReply": removeReply{}, "Health": healthReply{}, "Refusal": refusal{},
	} {
		want := fieldNames(reflect.TypeOf(value))
		if name == "MatchRequest" { // which reads an id only to refuse it
			want = slices.DeleteFunc(want, func(field string) bool { return field == "id" })
		}
		slices.Sort(want)
		if got := slices.Sorted(maps.Keys(schemas[name].Properties)); !slices.Equal(got, want) {
			t.Errorf("%s has %q, and the server %q", name, got, want)
		}
	}
}

func TestTheDescriptionHasTheLimitsAndTheStatuses(t *testing.T) {
	d := readDescription(t)
	wanted := []string{
		fmt.Sprint(largestBody>>20, " MiB"), phrase.Count(largestBatch, "record"),
		fmt.Sprint(longestWork.Seconds(), " seconds"), fmt.Sprint(longestIdle.Minutes(), " idle minutes"),
	}
	for _, p := range []problem{badRequest, unauthorized, forbidden, notFound, wrongMethod, idTaken, tooLarge, failed, timeout} {
		wanted = append(wanted, fmt.Sprint(p.status, " ", p.name))
	}
	for _, want := range wanted {
		if !strings.Contains(d.Info.Description+d.Components.Responses["Refusal"].Description, want) {
			t.Errorf("it does not say %q", want)
		}
	}
	if match := d.Components.Schemas["MatchRequest"].Properties; match["limit"].Maximum != mostMatches || match["records"].MaxItems != largestBatch {
		t.Errorf("it has %+v", match)
	}
}
