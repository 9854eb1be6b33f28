package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The actions here are on a BMC itself: its settings and its accounts.

var managerPath = regexp.MustCompile(`^/redfish/v1/Managers/[\w.-]+`)

// managerOf returns the URI of a machine's manager, once an instance has read that.
func (t *turn) managerOf(bmc string) string {
	for _, request := range t.Fleet.Requests {
		if manager := managerPath.FindString(request.Path); request.BMC == bmc && manager != "" {
			return manager
		}
	}
	return ""
}

// timeServers is a setting that every vendor has.
func timeServers(manager, name string) string {
	return fmt.Sprintf(`PATCH %s/NetworkProtocol: '{"NTP": {"NTPServers": ["%s.example.com"]}}'`, manager, name)
}

// managerSettings draws the settings of a BMC object as lines, with their variables and what the operator must make of them.
func (t *turn) managerSettings(bmc *object, manager string) (settings, fields []string, must promise) {
	name := t.machineOf(bmc)
	isDell, plain := strings.Contains(manager, "iDRAC") && t.isBuiltIn(name), timeServers(manager, t.oneOf("ntp", "time"))
	variable := func(source, key string) []string {
		return list(fmt.Sprintf("variables: [{key: SITE, valueFrom: {%s: {namespace: default, name: %s, key: %s}}}]", source, t.sourceName(bmc), key))
	}
	switch {
	case t.dares(0.25):
		system := t.machines[name].System(0).URI
		return list(plain, t.oneOf(
			fmt.Sprintf(`PATCH %s: '{"ServiceIdentification": "$(SITE)"}'`, manager),
			fmt.Sprintf(`DELETE %s/NetworkProtocol: '{}'`, manager),
			fmt.Sprintf(`PATCH %s: '{"AssetTag": "a"}'`, system),
			fmt.Sprintf(`POST %s/Actions/Manager.Reset: '{"ResetType": "GracefulRestart"}'`, manager),
			"Info.1.Product: Other",
		)), nil, refusesSettings
	case t.dares(0.07):
		return list(timeServers(manager, "$(SITE)")), variable("configMapKeyRef", "nothing"), refusesSettings
	case t.dares(0.35):
		return list(timeServers(manager, "$(SITE)")), variable(t.oneOf("configMapKeyRef", "secretKeyRef"), "site"), promise{}
	case isDell && t.dares(0.6):
		return list("NTPConfigGroup.1.NTP1: "+t.oneOf("ntp", "time"), "LDAP.1.BindPassword: $(SITE)"), variable("secretKeyRef", "password"), takesSettings
	case t.isBuiltIn(name) && t.can.has(reference):
		must = takesSettings
	}
	return list(plain), nil, must
}

func (t *turn) setBMC() *move {
	bmc := t.anyOf("BMC")
	manager := t.managerOf(t.machineOf(bmc))
	if manager == "" {
		return nil
	}
	settings, fields, must := t.managerSettings(bmc, manager)
	fields = slices.Concat(list(
		fmt.Sprintf("BMCRef: {name: %s}", bmc.GetName()),
		"version: "+scalar(t.sometimesOld(t.machines[t.machineOf(bmc)].FirmwareVersion)),
		"serverMaintenancePolicy: "+t.policy(),
	), fields, indented("settings:", settings...))
	return must.of(t.apply(bmc, "BMCSettings", t.freeName("BMCSettings", "time", "clock"), indented("spec:", fields...)...))
}

func (t *turn) editBMCSettings() *move {
	settings := t.anyOf("BMCSettings")
	if manager := t.managerOf(t.machineOf(settings)); manager != "" {
		return t.patchSpec(settings, "settings: {%s}", timeServers(manager, t.oneOf("ntp", "time", "clock")))
	}
	return nil
}

// sourceName is that of the Secret and the ConfigMap from which the objects of one scope take values.
func (t *turn) sourceName(beside *object) string {
	if beside == nil || t.ownerOf(beside) == nil {
		return "site"
	}
	return strings.ToLower(t.ownerOf(beside).Name) + "-site"
}

// provide makes a Secret, a ConfigMap or a BMCSecret that an object has named, or gives one of the first two new values.
func (t *turn) provide() *move {
	var moves []*move
	add := func(m *move) {
		if m != nil && (!slices.ContainsFunc(t.moves, func(earlier move) bool { return earlier.object == m.object }) || !strings.HasPrefix(m.object, "BMCSecret") && chance(t.dice, 0.2)) {
			moves = append(moves, m)
		}
	}
	values := fmt.Sprintf(`{site: '%s', password: Bind-pass-%d}`, t.oneOf("east", "west", `"north"`), len(t.moves))
	for _, o := range t.all("ServerClaim", "BMCSettings", "BMCUser", "BIOSVersion", "BMCVersion") {
		switch spec := fmt.Sprint(o.Object["spec"]); {
		case o.has("spec", "image", "secretRef"):
			add(t.apply(o, "Secret", t.imageLogin(o), "stringData: {username: image-reader, password: open-sesame-42}"))
		case strings.Contains(spec, "configMapKeyRef"):
			add(t.apply(o, "ConfigMap", t.sourceName(o), fmt.Sprintf("data: {site: %s}", t.oneOf("east", "west"))))
		case strings.Contains(spec, "secretKeyRef") || o.has("spec", "ignitionSecretRef"):
			add(t.apply(o, "Secret", t.sourceName(o), "stringData: "+values))
		case o.text("spec", "bmcSecretRef", "name") == ownLogin(o.GetName()):
			add(t.apply(o, "BMCSecret", ownLogin(o.GetName()), fmt.Sprintf("stringData: {password: Own-pass-of-%.3s1}", o.GetName())))
		}
	}
	return pick(t.dice, moves)
}

// ownLogin is the name of the BMCSecret in which a user chooses the password of a BMCUser.
func ownLogin(user string) string { return user + "-login" }

func (t *turn) addUser() *move {
	bmc, name := t.anyOf("BMC"), t.freeName("BMCUser", "robot", "monitor")
	account, must := t.oneOf(name, name, name, "robot"), promise{}
	if login := t.bmcs[t.machineOf(bmc)].Username; login != "" && t.dares(0.1) {
		account, must = scalar(login), refusesAccount
	}
	spec := fmt.Sprintf("bmcRef: {name: %s}, userName: %s, roleID: Administrator", bmc.text("metadata", "name"), account)
	if t.dares(0.15) {
		spec += fmt.Sprintf(", bmcSecretRef: {name: %s}", ownLogin(name))
	}
	if t.dares(0.2) {
		spec += ", rotationPeriod: " + t.oneOf("0s", "720h")
	}
	return must.of(t.apply(bmc, "BMCUser", name, "spec: {"+spec+"}"))
}

func (t *turn) editUser() *move {
	return t.patchSpec(t.anyOf("BMCUser"), "roleID: %s", t.oneOf("Operator", "ReadOnly"))
}
