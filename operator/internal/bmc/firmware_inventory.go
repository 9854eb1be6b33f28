package bmc

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/stmcginnis/gofish"
	"github.com/stmcginnis/gofish/schemas"
)

// StagedImage is firmware that waits for a boot of the host, or for a restart of the BMC.
type StagedImage struct {
	// Name is that of its entry in the inventory.
	Name, Version string
	// Own means that it is for the component itself. Otherwise it is for the BMC of the host, or for a host of the BMC.
	Own bool
	// MayBeLeftover means that it is in a staging area, which can keep an image that will never be installed.
	MayBeLeftover bool
}

// UpdateSurvey is what a BMC shows of updates.
type UpdateSurvey struct {
	Staged []StagedImage
	// TaskIDs has every task, and Tasks those that look like updates.
	TaskIDs []string
	Tasks   []UpdateTask
	// Interrupted is as in a [Manager].
	Interrupted time.Time

	service updateService
	// entry is the component's URI in the inventory.
	entry string
}

// HasOwnStaged reports whether an image is staged for the component itself.
func (s UpdateSurvey) HasOwnStaged() bool {
	return slices.ContainsFunc(s.Staged, func(image StagedImage) bool { return image.Own })
}

// IsRunning reports whether any update is at work.
func (s UpdateSurvey) IsRunning() bool {
	return slices.ContainsFunc(s.Tasks, func(task UpdateTask) bool { return task.Progress == TaskRunning })
}

// Survey reads the inventory and the tasks. A BMC that refuses to show either has none.
func (f Firmware) Survey(ctx context.Context) (survey UpdateSurvey, err error) {
	err = f.do(ctx, func(client *gofish.APIClient) (err error) {
		survey = UpdateSurvey{Interrupted: f.conn.interrupted}
		if survey.service, err = f.conn.readUpdateService(client); err != nil {
			return err
		}
		// The tasks go first: one that ends in between then shows as running, or as staged, and is never missed.
		if err := f.readTasks(client, &survey); err != nil && !isRefusal(f.conn.classify(err)) {
			return err
		}
		if err := f.readInventory(client, &survey); !isRefusal(f.conn.classify(err)) {
			return err
		}
		return nil
	})
	return survey, err
}

// inventoryEntry is the part of a SoftwareInventory that the operator uses.
type inventoryEntry struct {
	URI           string `json:"@odata.id"`
	Name, Version string
	Staged        bool
	RelatedItem   schemas.Links
}

var (
	namesBIOS = regexp.MustCompile(`(?i)bios|uefi|system rom`)
	namesBMC  = regexp.MustCompile(`(?i)bmc|idrac|\bilo|xcc`)
	// namesSpare fits the copies that a BMC keeps beside what runs.
	namesSpare = regexp.MustCompile(`(?i)backup|golden|previous|available|redundant|capsule|recovery|secondary|_me\b`)
	// slotMark is what XCC and Supermicro add to the id of an entry, for the slot in which its next image waits.
	slotMark = regexp.MustCompile(`-Pending$|^Staging_`)
)

func (e inventoryEntry) id() string    { return path.Base(e.URI) }
func (e inventoryEntry) label() string { return e.id() + " " + e.Name }

// isFor says whether an entry is about the component, or about one that an update of it could disturb.
func (f Firmware) isFor(entry inventoryEntry) (own, near bool) {
	related := func(fits func(uri string) bool) bool {
		return slices.ContainsFunc(entry.RelatedItem, func(link schemas.Link) bool { return fits(strings.TrimSuffix(link.String(), "/") + "/") })
	}
	ofAHost := related(func(uri string) bool { return strings.Contains(uri, "/Systems/") })
	ofThisHost := related(func(uri string) bool { return strings.HasPrefix(uri, strings.TrimSuffix(f.system.URI, "/")+"/") })
	isBIOS := namesBIOS.MatchString(entry.label()) || related(func(uri string) bool { return strings.HasSuffix(uri, "/Bios/") })
	isBMC := !isBIOS && (namesBMC.MatchString(entry.label()) || related(func(uri string) bool { return strings.Contains(uri, "/Managers/") }))
	if !f.isBIOS() {
		return isBMC, isBIOS
	}
	return isBIOS && (ofThisHost || !ofAHost), isBMC
}

func (f Firmware) readInventory(client *gofish.APIClient, survey *UpdateSurvey) error {
	entries, err := readMembers[inventoryEntry](f.conn, client, survey.service.FirmwareInventory)
	versions := map[string]string{}
	for _, entry := range entries {
		versions[entry.id()] = entry.Version
	}
	var running []inventoryEntry
	for _, entry := range entries {
		own, near := f.isFor(*entry)
		isSlot := slotMark.MatchString(entry.id())
		// An empty slot has no version, a placeholder, or the version that runs.
		isFilled := isSlot && strings.ContainsAny(entry.Version, "123456789") &&
			entry.Version != versions[slotMark.ReplaceAllString(entry.id(), "")] && (!own || entry.Version != f.Version)
		switch {
		case (own || near) && (entry.Staged || isFilled):
			survey.Staged = append(survey.Staged, StagedImage{
				Name: clip(entry.id()), Version: clip(entry.Version), Own: own, MayBeLeftover: strings.HasPrefix(entry.id(), "Staging_"),
			})
		case own && !isSlot && !namesSpare.MatchString(entry.label()):
			running = append(running, *entry)
		}
	}
	if len(running) == 1 {
		survey.entry = running[0].URI
	}
	return err
}
