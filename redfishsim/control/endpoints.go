package control

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/gorilla/mux"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

func describeAll(bmcs []*redfishsim.BMC) []BMC {
	described := make([]BMC, len(bmcs))
	for i, b := range bmcs {
		described[i] = describe(b)
	}
	return described
}

func (s *server) listBMCs(*http.Request) (int, any, error) {
	return http.StatusOK, describeAll(s.fleet.BMCs()), nil
}

func (s *server) addBMCs(r *http.Request) (int, any, error) {
	var entry redfishsim.Entry
	if err := decode(r, &entry); err != nil {
		return 0, nil, err
	}
	spec, defaults := &entry.Spec, s.options.Defaults
	spec.Addr = cmp.Or(spec.Addr, defaults.Addr)
	spec.Username, spec.Password = cmp.Or(spec.Username, defaults.Username), cmp.Or(spec.Password, defaults.Password)
	if err := s.checkFiles(*spec); err != nil {
		return 0, nil, err
	}
	specs, err := entry.Specs()
	if err != nil {
		return 0, nil, err
	}
	added, err := s.fleet.Add(specs...)
	return http.StatusCreated, describeAll(added), err
}

// checkFiles keeps the API from being a way to read the server's disk.
func (s *server) checkFiles(spec redfishsim.Spec) error {
	bmcs := s.fleet.BMCs()
	if profile.IsFile(spec.Profile) && !slices.ContainsFunc(bmcs, func(b *redfishsim.BMC) bool { return b.Spec().Profile == spec.Profile }) ||
		spec.Mockup != "" && !slices.ContainsFunc(bmcs, func(b *redfishsim.BMC) bool { return b.Spec().Mockup == spec.Mockup }) {
		return errors.New("the API takes only the profile files and mockups that a running BMC already uses, spelt as it lists them")
	}
	return nil
}

func (s *server) removeBMC(r *http.Request) (int, any, error) {
	return http.StatusNoContent, nil, s.fleet.Remove(mux.Vars(r)["name"])
}

func getBMC(b *redfishsim.BMC, _ *http.Request) (int, any, error) {
	return http.StatusOK, describe(b), nil
}

func getState(b *redfishsim.BMC, _ *http.Request) (int, any, error) {
	return http.StatusOK, b.State(), nil
}

func restartBMC(b *redfishsim.BMC, _ *http.Request) (int, any, error) {
	b.ResetManager()
	return http.StatusNoContent, nil, nil
}

func changeHost(b *redfishsim.BMC, r *http.Request) (int, any, error) {
	index, err := strconv.Atoi(mux.Vars(r)["index"])
	if err != nil {
		return 0, nil, fmt.Errorf("a system is named by its index, not by %q", mux.Vars(r)["index"])
	}
	var change HostChange
	if err := decode(r, &change); err != nil {
		return 0, nil, err
	}
	act := map[HostAction]func(int) error{PowerOn: b.PowerOn, PowerOff: b.PowerOff, Reboot: b.Reboot}[change.Do]
	if act == nil && (change.Do != "" || len(change.BIOS) == 0) {
		return 0, nil, fmt.Errorf("give bios, or do: %s, %s or %s", PowerOn, PowerOff, Reboot)
	}
	if len(change.BIOS) > 0 {
		err = b.SetBIOS(index, change.BIOS)
	}
	if err == nil && act != nil {
		err = act(index)
	}
	return http.StatusOK, b.State(), err
}

func (s *server) listFaults(*http.Request) (int, any, error) {
	faults := []Fault{}
	for _, report := range s.fleet.Faults().Reports() {
		rule, err := writtenJSON(report.Rule.Spec())
		if err != nil {
			return 0, nil, err
		}
		faults = append(faults, Fault{Name: report.Rule.Name, Fired: report.Fired, Active: report.Active, Rule: rule})
	}
	return http.StatusOK, faults, nil
}

func (s *server) addFaults(r *http.Request) (int, any, error) {
	var specs []fault.Spec
	if err := decode(r, &specs); err != nil {
		return 0, nil, err
	}
	if len(specs) == 0 {
		return 0, nil, errors.New("there is no fault in the body")
	}
	rules := make([]fault.Rule, len(specs))
	for i, spec := range specs {
		for _, name := range spec.Request.BMC {
			if s.fleet.BMC(name) == nil {
				return 0, nil, fmt.Errorf("fault %q could never fire: there is no BMC called %q", spec.Name, name)
			}
		}
		var err error
		if rules[i], err = spec.Rule(); err != nil {
			return 0, nil, err
		}
	}
	return http.StatusNoContent, nil, s.fleet.Faults().AddAll(rules...)
}

func (s *server) clearFault(r *http.Request) (int, any, error) {
	return http.StatusNoContent, nil, s.fleet.Faults().Clear(mux.Vars(r)["name"])
}

func (s *server) reset(*http.Request) (int, any, error) {
	s.fleet.Reset()
	return http.StatusNoContent, nil, nil
}

func (s *server) queryJournal(r *http.Request) (int, any, error) {
	query, err := parseJournalQuery(r.URL.Query())
	if err != nil {
		return 0, nil, err
	}
	j := s.fleet.Journal()
	entries := append([]journal.Entry{}, j.Select(query.Filter, query.After)...)
	return http.StatusOK, JournalPage{Entries: entries, Dropped: j.Dropped()}, nil
}

// followJournal streams one page a line, each with one entry or a count of missed ones.
func (s *server) followJournal(w http.ResponseWriter, r *http.Request) {
	query, err := parseJournalQuery(r.URL.Query())
	if err != nil {
		writeError(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	stream, lines := http.NewResponseController(w), json.NewEncoder(w)
	if stream.Flush() != nil {
		return
	}
	for entry, missed := range s.fleet.Journal().Follow(r.Context(), query.Filter, query.After) {
		page := JournalPage{Entries: []journal.Entry{}, Dropped: missed}
		if missed == 0 {
			page.Entries = append(page.Entries, entry)
		}
		if lines.Encode(page) != nil || stream.Flush() != nil {
			return
		}
	}
}
