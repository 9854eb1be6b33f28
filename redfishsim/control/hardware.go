package control

import (
	"errors"
	"net/http"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/yamlfile"
)

// HardwareAction is something done to a BMC or its machine in the machine room.
type HardwareAction string

// The hardware actions, named as in a scenario's hardware step.
const (
	Restart      HardwareAction = "restart"
	Unplug       HardwareAction = "unplug"
	Plug         HardwareAction = "plug"
	ReplaceBoard HardwareAction = "replaceBoard"
	Replace      HardwareAction = "replace"

	HoldUpdates    HardwareAction = "holdUpdates"
	ReleaseUpdates HardwareAction = "releaseUpdates"
	FailUpdate     HardwareAction = "failUpdate"
)

// HardwareActions returns the name of every hardware action.
func HardwareActions() []string {
	return []string{
		string(Restart), string(Unplug), string(Plug), string(ReplaceBoard), string(Replace),
		string(HoldUpdates), string(ReleaseUpdates), string(FailUpdate),
	}
}

// HardwareChange has one of Do, Password and Network.
type HardwareChange struct {
	Do HardwareAction `yaml:"do,omitempty"`
	// System is the host whose board is replaced.
	System   int    `yaml:"system,omitempty"`
	Password string `yaml:"password,omitempty"`
	// User is the account that gets Password: by default the first administrator.
	User    string `yaml:"user,omitempty"`
	Network string `yaml:"network,omitempty"`
}

// Validate reports a change that no BMC could undergo.
func (c HardwareChange) Validate() error {
	given := slices.DeleteFunc([]string{string(c.Do), c.Password, c.Network}, func(value string) bool { return value == "" })
	switch {
	case len(given) != 1:
		return errors.New("give exactly one of do, password and network")
	case c.Do != "" && !slices.Contains(HardwareActions(), string(c.Do)):
		return errors.New(yamlfile.Unknown("action", string(c.Do), HardwareActions()))
	case c.System != 0 && c.Do != ReplaceBoard:
		return errors.New("system goes only with replaceBoard")
	case c.User != "" && c.Password == "":
		return errors.New("user goes only with password")
	}
	return nil
}

// Apply makes the change to a BMC in this process.
func (c HardwareChange) Apply(b *redfishsim.BMC) error {
	switch err := c.Validate(); {
	case err != nil:
		return err
	case c.Password != "":
		return b.SetPassword(c.User, c.Password)
	case c.Network != "":
		b.Connect(c.Network)
	case c.Do == ReplaceBoard:
		return b.ReplaceBoard(c.System)
	case c.Do == FailUpdate:
		return b.FailUpdate()
	default:
		map[HardwareAction]func(){
			Restart: b.Restart, Unplug: b.Unplug, Plug: b.Plug, Replace: b.Replace,
			HoldUpdates: b.HoldUpdates, ReleaseUpdates: b.ReleaseUpdates,
		}[c.Do]()
	}
	return nil
}

func changeHardware(b *redfishsim.BMC, r *http.Request) (int, any, error) {
	var change HardwareChange
	if err := decode(r, &change); err != nil {
		return 0, nil, err
	}
	err := change.Apply(b)
	return http.StatusOK, describe(b), err
}
