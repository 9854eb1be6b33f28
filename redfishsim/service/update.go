package service

import (
	"net/http"
	"slices"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
	"github.com/bmclab-dev/bmclab/redfishsim/machine"
	"github.com/bmclab-dev/bmclab/redfishsim/profile"
)

const (
	updateAction       = "UpdateService.SimpleUpdate"
	startUpdateAction  = "UpdateService.StartUpdate"
	operationApplyTime = "@Redfish.OperationApplyTime"
)

// managerTarget stands for the BMC among the indexes of the systems.
const managerTarget = -1

// updater serves the requests that install firmware.
type updater struct {
	protocols []string
	// applyTimes is empty for a BMC that ignores the apply time.
	applyTimes []string
}

func (m *Model) bindUpdate() {
	service := m.tree.Follow(m.root(), "UpdateService")
	if service == nil || m.tasks.tasks == nil {
		return
	}
	r := m.at(service)
	r.writer = configureComponents
	action := document.Get[document.Object](r.body, "Actions", "#"+updateAction)
	u := &updater{
		protocols:  m.allowedValues(r, updateAction, "TransferProtocol", []string{"HTTP", "HTTPS"}),
		applyTimes: document.Items[string](action, operationApplyTime+"Support", "SupportedValues"),
	}
	if m.profile.Update.TakesApplyTime {
		u.applyTimes = orElse(u.applyTimes, toStrings(machine.ApplyTimes()))
	}
	m.updateTargets = map[string]int{document.Key(m.manager.uri): managerTarget}
	for index := range m.systems {
		system := &m.systems[index]
		system.biosURI = system.uri
		if bios := document.Target(m.tree.At(system.uri), "Bios"); bios != "" {
			system.biosURI = bios
		}
		m.updateTargets[document.Key(system.uri)], m.updateTargets[document.Key(system.biosURI)] = index, index
	}
	if inventory := m.tree.Follow(service, "FirmwareInventory"); inventory != nil {
		m.bindInventory(m.at(inventory))
	}
	m.bindAction(r, updateAction, journal.Update, u.simpleUpdate)
	if target := document.Text(action, "target"); target != "" {
		m.tasks.simpleUpdate = m.resources[document.Key(target)]
	}
	m.bindAction(r, startUpdateAction, journal.Update, startUpdate)
	m.bindUpload(r, u)
}

// targetHost returns nil for the BMC.
func (c *call) targetHost(target int) *machine.System {
	if target == managerTarget {
		return nil
	}
	return c.state.Systems[target]
}

func (u *updater) simpleUpdate(c *call) *Response {
	var image, protocol string
	problems := c.parameters(updateAction, fields{
		"ImageURI":         imageField(&image),
		"TransferProtocol": choiceField(&protocol, u.protocols...),
		"Targets":          c.model().targetsField(),
		"Username":         ignoredField, "Password": ignoredField, "ForceUpdate": ignoredField, "Stage": ignoredField,
	}, "ImageURI")
	if len(problems) > 0 {
		return c.refuse(problems...)
	}
	return u.install(c, updateAction)
}

func (m *Model) targetsField() field {
	var targets []string
	return listField(&targets).then(func() *flaw {
		unknown := func(uri string) bool {
			_, known := m.updateTargets[document.Key(uri)]
			return !known
		}
		if len(targets) > 1 || slices.ContainsFunc(targets, unknown) {
			return badFormat("it must name one BIOS or the BMC")
		}
		return nil
	})
}

// install starts the task, and answers with it.
func (u *updater) install(c *call, action string) *Response {
	image, _ := c.service.Image(c.Request)
	firmware := machine.Firmware{System: c.targetHost(image.System), Version: image.Version, Defect: c.imageDefect()}
	if value := c.Body[operationApplyTime]; value != nil && len(u.applyTimes) > 0 {
		if problem := choiceField(&firmware.Apply, u.applyTimes...)(value); problem != nil {
			return c.refuse(problem.inParameter(c.model().show(operationApplyTime, value), operationApplyTime, action))
		}
	}
	return c.answerWithTask(c.state.Tasks.Update(firmware))
}

func startUpdate(c *call) *Response {
	if problems := c.parameters(startUpdateAction, fields{}); len(problems) > 0 {
		return c.refuse(problems...)
	}
	return c.answerWithTask(c.state.Tasks.StartUpdate())
}

func (c *call) answerWithTask(task *machine.Task, err error) *Response {
	switch {
	case err != nil:
		return c.refuse(inUse("another update is running"))
	case task == nil:
		return c.refuse(noOperation().because("no image waits for this request"))
	}
	m := c.model()
	task.Origin = c.resource.uri
	reply := &Response{Status: http.StatusAccepted, location: m.taskURI(task)}
	if m.profile.Update.Reply != profile.ReplyLocation {
		reply = c.at(m.tasks.tasks, m.taskID(task)).replyWithNotes(http.StatusAccepted)
		reply.location = document.Child(m.tasks.monitors.uri, m.taskID(task))
	}
	reply.update = task.Flash.Number
	return reply
}
