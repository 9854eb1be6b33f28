package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

// hardwareEvents says what the machines really did, which an operator's status may not.
func hardwareEvents(h *history.History) (events []Event) {
	latest := map[string][]string{}
	for _, state := range h.Fleet.States {
		now, before := factsOfMachine(state.State), latest[state.BMC]
		latest[state.BMC] = now
		news := slices.DeleteFunc(slices.Clone(now), func(fact string) bool { return slices.Contains(before, fact) })
		if before != nil && len(news) > 0 {
			events = append(events, Event{
				Time: state.Time, Kind: HardwareEvent, Op: "machine", Target: state.BMC, BMC: state.BMC, Detail: strings.Join(news, ", "), routine: true,
			})
		}
	}
	return events
}

func factsOfMachine(state redfishsim.State) []string {
	facts := []string{"BMC firmware " + state.FirmwareVersion}
	for i, system := range state.Systems {
		var host string
		if len(state.Systems) > 1 {
			host = fmt.Sprintf("host %d: ", i)
		}
		facts = append(facts, host+"power "+string(system.Power), host+"stage "+string(system.Stage), host+"BIOS "+system.BIOSVersion,
			host+"UUID "+system.UUID, fmt.Sprintf("%s%d BIOS value(s) pending", host, len(system.PendingBIOS)))
	}
	for _, update := range state.Updates {
		facts = append(facts, fmt.Sprintf("update %d %s", update.Number, update.Phase))
	}
	return facts
}

// outage is a time in which a BMC was off the network.
type outage struct {
	bmc, cause string
	when       history.Span
}

func outagesOf(h *history.History) (outages []outage) {
	open := map[string]int{}
	for _, state := range h.Fleet.States {
		i, wasOff := open[state.BMC]
		switch isOff := state.Unplugged || state.Restarting; {
		case isOff && !wasOff:
			cause := "restarting"
			if state.Unplugged {
				cause = "unplugged"
			}
			open[state.BMC], outages = len(outages), append(outages, outage{state.BMC, cause, history.Span{From: state.Time}})
		case wasOff && !isOff:
			outages[i].when.Until = state.Time
			delete(open, state.BMC)
		}
	}
	return outages
}
