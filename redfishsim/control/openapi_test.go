package control

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/mux"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
)

type description struct {
	Paths      map[string]map[string]any
	Components struct {
		Schemas map[string]struct {
			Properties map[string]any
			Enum       []string
		}
	}
}

func served(t *testing.T) (*server, description) {
	t.Helper()
	s := &server{fleet: sim.Start(t, redfishsim.Spec{}).Fleet}
	var d description
	NewWithT(t).Expect(yaml.Unmarshal(call(s.routes(), "GET", "/openapi.yaml", "", nil).Body.Bytes(), &d)).To(Succeed())
	return s, d
}

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	g := NewWithT(t)
	s, d := served(t)
	var described, routed []string
	for path, item := range d.Paths {
		for method := range item {
			if method != "parameters" {
				described = append(described, strings.ToUpper(method)+" "+path)
			}
		}
	}
	g.Expect(s.routes().Walk(func(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
		path, pathErr := route.GetPathTemplate()
		methods, err := route.GetMethods()
		routed = append(routed, strings.Join(methods, ",")+" "+strings.ReplaceAll(path, ":.+", ""))
		return errors.Join(pathErr, err)
	})).To(Succeed())

	g.Expect(described).To(ConsistOf(routed))
}

func TestOpenAPIDescribesEveryField(t *testing.T) {
	g := NewWithT(t)
	_, d := served(t)
	schemas := d.Components.Schemas

	for name, value := range map[string]any{
		"BMC": BMC{}, "Entry": redfishsim.Entry{}, "HostChange": HostChange{}, "HardwareChange": HardwareChange{}, "Change": fault.Change{}, "BootChange": fault.BootChange{},
		"State": redfishsim.State{}, "UpdateState": redfishsim.UpdateState{},
		"SystemState": redfishsim.SystemState{}, "AccountState": redfishsim.AccountState{}, "SessionState": redfishsim.SessionState{},
		"Fault": Fault{}, "Rule": fault.Spec{}, "Selector": fault.Selector{}, "Condition": fault.Condition{},
		"JournalPage": JournalPage{}, "JournalEntry": journal.Entry{},
	} {
		g.Expect(slices.Collect(maps.Keys(schemas[name].Properties))).To(ConsistOf(keys(reflect.TypeOf(value))), name)
	}
	for name, values := range map[string]any{"Op": journal.Ops(), "Stage": machine.Stages(), "Milestone": machine.Milestones()} {
		g.Expect(fmt.Sprint(schemas[name].Enum)).To(Equal(fmt.Sprint(values)))
	}
}

func keys(structure reflect.Type) (names []string) {
	for field := range structure.Fields() {
		switch name, option, _ := strings.Cut(field.Tag.Get("json")+field.Tag.Get("yaml"), ","); {
		case option == "inline":
			names = append(names, keys(field.Type)...)
		case name != "-":
			names = append(names, name)
		}
	}
	return names
}
