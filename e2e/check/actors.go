package check

import (
	"slices"

	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// withoutActors returns the history as the invariants see it. What an actor did to a BMC stands like a step's doing: only its outcome is there.
func withoutActors(s *scenario.Scenario, h *history.History) *history.History {
	if len(s.Actors) == 0 {
		return h
	}
	seen := *h
	seen.Fleet.Requests = slices.DeleteFunc(slices.Clone(h.Fleet.Requests), func(request journal.Entry) bool { return s.Actor(request.Sender) != nil })
	seen.Fleet.Credentials = slices.Clone(h.Fleet.Credentials)
	for i, credential := range seen.Fleet.Credentials {
		if s.Actor(credential.Sender) == nil {
			continue
		}
		if seen.Fleet.Credentials[i].Sender = ""; credential.Use == redfishsim.Presented {
			seen.Fleet.Credentials[i].Use = presentedByActor
		}
	}
	return &seen
}

// presentedByActor is a password that an actor logged in with, or gave to an account.
const presentedByActor redfishsim.CredentialUse = "presented by an actor"

// failedActors finds the actors whose own command failed. What they were there to do may not have happened.
func failedActors(h *history.History) (findings []Finding) {
	for _, process := range h.Actors {
		if process.Ending == history.Crashed {
			findings = append(findings, foundAt(process.Life.Until, "%s exited with %s", describeSender(process.Sender), process.Farewell))
		}
	}
	return findings
}
