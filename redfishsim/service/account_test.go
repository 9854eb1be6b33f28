package service_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim"
	sim "github.com/bmclab-dev/bmclab/redfishsim/internal/simtest"
)

func addUser(g Gomega, c sim.Client, name, role string) (sim.Client, string) {
	reply := c.Post(sim.Accounts, `{"UserName": "`+name+`", "Password": "long enough", "RoleId": "`+role+`"}`)
	g.Expect(reply).To(sim.Answer(201))
	return c.As(name, "long enough"), reply.Location()
}

func loginAs(c sim.Client, name string) sim.Reply {
	return c.Anonymous().Post(sim.Sessions+"/Members", `{"UserName": "`+name+`", "Password": "long enough"}`)
}

func TestSessionLifecycle(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})

	login := c.Login()
	session, token := c.InSession(login), login.Header.Get("X-Auth-Token")
	g.Expect(login).To(sim.Answer(201))
	g.Expect(login.Body).To(And(HaveKeyWithValue("@odata.id", login.Location()), HaveKeyWithValue("UserName", "admin"), HaveKeyWithValue("Password", BeNil())))
	g.Expect(session.Get(sim.Sessions).Members()).To(ConsistOf(login.Location()))
	g.Expect(c.Anonymous().With("Cookie", "X-Auth-Token="+token).Get(sim.System)).To(sim.Answer(401))
	g.Expect(c.Login().Header.Get("X-Auth-Token")).NotTo(Equal(token))

	g.Expect(session.Delete(login.Location())).To(sim.Answer(204))
	g.Expect(session.Get(sim.System)).To(sim.Answer(401))
	g.Expect(c.State().Sessions).To(HaveLen(1))
}

func TestAnIdleSessionEnds(t *testing.T) {
	g, c := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	busy, idle := c.InSession(c.Login()), c.InSession(c.Login())
	g.Expect(c.Patch("/redfish/v1/SessionService", `{"SessionTimeout": 60}`).At("SessionTimeout")).To(Equal(60))

	c.Clock.Advance(59 * time.Second)
	g.Expect(busy.Get(sim.System)).To(sim.Answer(200))
	c.Clock.Advance(time.Second)
	g.Expect(c.State().Sessions).To(HaveLen(1))
	g.Expect(idle.Get(sim.System)).To(sim.Answer(401))
	c.Clock.Advance(59 * time.Second)
	g.Expect(c.State().Sessions).To(BeEmpty())
}

func TestFloodsMeetTheirLimits(t *testing.T) {
	c := sim.StartWith(t, redfishsim.Options{PlainHTTP: true}, redfishsim.Spec{})
	for _, test := range []struct {
		collection, body string
		room, status     int
		message          string
	}{
		{sim.Sessions, `{"UserName": "admin", "Password": "password", "Context": "%d"}`, 64, 503, "SessionLimitExceeded"},
		{sim.Accounts, `{"UserName": "u%d", "Password": "password", "RoleId": "Operator"}`, 63, 400, "CreateLimitReachedForResource"},
		{sim.Subscriptions, `{"Destination": "http://127.0.0.1/%d"}`, 20, 400, "CreateLimitReachedForResource"},
	} {
		g := NewWithT(t)
		create := func(n int) sim.Reply { return c.Post(test.collection, fmt.Sprintf(test.body, n)) }
		var last sim.Reply
		for n := range test.room {
			last = create(n)
			g.Expect(last).To(sim.Answer(201))
		}
		g.Expect(create(test.room)).To(sim.Answer(test.status, test.message))
		g.Expect(c.Delete(last.Location())).To(sim.Answer(204))
		g.Expect(create(test.room)).To(sim.Answer(201))
	}
}

func TestRolesAreEnforced(t *testing.T) {
	g, admin := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	operator, _ := addUser(g, admin, "operator", "Operator")
	reader, own := addUser(g, admin, "reader", "ReadOnly")
	adminSession := admin.Login().Location()

	for _, test := range []struct {
		method, path, body string
		reader, operator   int
	}{
		{"GET", sim.System, "", 200, 200},
		{"POST", sim.Reset, `{"ResetType": "On"}`, 403, 204},
		{"PATCH", sim.PendingBIOS, `{"Attributes": {"SriovEnabled": true}}`, 403, 200},
		{"POST", sim.ManagerReset, `{}`, 403, 403},
		{"POST", sim.Accounts, `{}`, 403, 403},
		{"GET", own, "", 200, 403},
		{"PATCH", own, `{"Password": "long enough"}`, 200, 403},
		{"PATCH", own, `{"Password": "long enough", "RoleId": "Administrator"}`, 403, 403},
		{"DELETE", own, "", 403, 403},
		{"DELETE", adminSession, "", 403, 403},
	} {
		g.Expect(reader.Do(test.method, test.path, test.body)).To(sim.Answer(test.reader), "reader: %v", test)
		g.Expect(operator.Do(test.method, test.path, test.body)).To(sim.Answer(test.operator), "operator: %v", test)
	}
	g.Expect(reader.Delete(loginAs(admin, "reader").Location())).To(sim.Answer(204))
}

func TestAccountLifecycle(t *testing.T) {
	g, admin := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	user, uri := addUser(g, admin, "user", "Operator")
	g.Expect(admin.Get(uri).Text("Links/Role/@odata.id")).To(Equal("/redfish/v1/AccountService/Roles/Operator"))

	g.Expect(admin.Patch(uri, `{"Password": "another one"}`)).To(sim.Answer(200))
	g.Expect(user.Get(sim.System)).To(sim.Answer(401))
	user = user.As("user", "another one")
	session := user.InSession(user.Post(sim.Sessions, `{"UserName": "user", "Password": "another one"}`))
	g.Expect(session.Get(sim.System)).To(sim.Answer(200))
	g.Expect(admin.Patch(uri, `{"UserName": "admin"}`)).To(sim.Answer(409))

	g.Expect(admin.Patch(uri, `{"Enabled": false}`)).To(sim.Answer(200))
	g.Expect(admin.State().Accounts).To(HaveKeyWithValue("user", redfishsim.AccountState{Role: "Operator"}))
	g.Expect(user.Get(sim.System)).To(sim.Answer(401))
	g.Expect(session.Get(sim.System)).To(sim.Answer(401))

	g.Expect(admin.Delete(uri)).To(sim.Answer(204))
	g.Expect(admin.State().Accounts).NotTo(HaveKey("user"))
}

func TestPasswordChangeRequired(t *testing.T) {
	g, admin := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	_, uri := addUser(g, admin, "user", "Administrator")
	admin.Patch(uri, `{"PasswordChangeRequired": true}`)

	login := loginAs(admin, "user")
	user := admin.InSession(login)
	g.Expect(login).To(sim.Answer(201, "PasswordChangeRequired"))
	g.Expect(user.Get(sim.System)).To(sim.Answer(403, "PasswordChangeRequired"))
	g.Expect(user.Patch(uri, `{"PasswordChangeRequired": false}`)).To(sim.Answer(403))
	g.Expect(user.Get(uri).At("PasswordChangeRequired")).To(BeTrue())

	g.Expect(user.Patch(uri, `{"Password": "another one"}`)).To(sim.Answer(200))
	g.Expect(user.Get(sim.System)).To(sim.Answer(200))
}

func TestLockout(t *testing.T) {
	g, admin := NewWithT(t), sim.Start(t, redfishsim.Spec{})
	user, uri := addUser(g, admin, "user", "Operator")
	g.Expect(admin.Patch("/redfish/v1/AccountService", `{"AccountLockoutThreshold": 2, "AccountLockoutDuration": 60}`)).To(sim.Answer(200))
	fail := func(times int) {
		for range times {
			user.As("user", "wrong").Get(sim.System)
		}
	}

	for range 2 {
		fail(1)
		g.Expect(user.Get(sim.System)).To(sim.Answer(200), "a good login starts the count again")
	}
	fail(2)
	admin.Clock.Advance(59 * time.Second)
	g.Expect(user.Get(sim.System)).To(sim.Answer(401))
	admin.Clock.Advance(time.Second)
	g.Expect(user.Get(sim.System)).To(sim.Answer(200))

	fail(2)
	g.Expect(admin.Get(uri).At("Locked")).To(BeTrue())
	g.Expect(admin.Patch(uri, `{"Locked": false}`)).To(sim.Answer(200))
	g.Expect(user.Get(sim.System)).To(sim.Answer(200))
}
