package redfishsim

import (
	"math"
	"net/netip"
	"strconv"

	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// Entry is the written form of one BMC or of several alike.
type Entry struct {
	yamlfile.Position `yaml:"-"`

	Spec Spec `yaml:",inline"`
	// Count, if given, makes BMCs called name-0, name-1 and so on.
	Count *int `yaml:"count,omitempty"`
	// Network is a name by which a fleet file's faults can match.
	Network string `yaml:"network,omitempty"`

	// These mean something only in a scenario. They are accepted so that its
	// entries can be pasted.
	Owner     string            `yaml:"owner,omitempty"`
	Enroll    string            `yaml:"enroll,omitempty"`
	Labels    map[string]string `yaml:"labels,omitempty"`
	Unreached bool              `yaml:"unreached,omitempty"`
}

// Specs returns the BMCs that e stands for. If it has an address, they listen
// on consecutive ports from there.
func (e Entry) Specs() ([]Spec, error) {
	count, err := e.size()
	if err != nil {
		return nil, err
	}
	if e.Count == nil {
		return []Spec{e.Spec}, nil
	}
	specs := make([]Spec, count)
	for i := range specs {
		specs[i] = e.Spec
		specs[i].Name, specs[i].Addr = e.nameOf(i), ""
	}
	if e.Spec.Addr == "" {
		return specs, nil
	}
	return specs, AssignAddrs(specs, e.Spec.Addr)
}

// size returns the number of BMCs that e stands for, which is 0 with an error.
func (e Entry) size() (int, error) {
	switch {
	case e.Count == nil:
		return 1, nil
	case *e.Count < 1 || *e.Count > MaxBMCs:
		return 0, problemf("count", "count is %d; it must be from 1 to %d", *e.Count, MaxBMCs)
	}
	return *e.Count, nil
}

func (e Entry) nameOf(index int) string {
	if e.Count == nil {
		return e.Spec.Name
	}
	return e.Spec.Name + "-" + strconv.Itoa(index)
}

// AssignAddrs gives the specs that have no address consecutive ports, from that
// of first. Port 0 gives each a free one.
func AssignAddrs(specs []Spec, first string) error {
	addr, err := ParseAddr(first)
	if err != nil {
		return &specError{"listen", err}
	}
	port := int(addr.Port())
	for i := range specs {
		if specs[i].Addr != "" {
			continue
		}
		if port > math.MaxUint16 {
			return problemf("listen", "the ports from %s run out at BMC %q: start lower, or use port 0", first, specs[i].Name)
		}
		specs[i].Addr = netip.AddrPortFrom(addr.Addr(), uint16(port)).String()
		if port != 0 {
			port++
		}
	}
	return nil
}
