package recorder_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/bmclab-dev/bmclab/redfishsim/document"
)

func (r recording) read(g Gomega, name string) document.Object {
	text, err := os.ReadFile(filepath.Join(r.folder, root, name, "index.json"))
	g.Expect(err).NotTo(HaveOccurred())
	object, err := document.Decode(text)
	g.Expect(err).NotTo(HaveOccurred())
	return object
}

func TestSecretsAreRemoved(t *testing.T) {
	const kept = `{"PasswordChangeRequired": true, "MinPasswordLength": 8, "PasswordStatus": "Unlocked", "KeyType": "SSH",
		"HashAlgorithm": "SHA256", "Password@Redfish.AllowableValues": ["Any"], "SetupPassword": "", "PowerBypass": "Fast", "SlotKey": "A",
		"Attributes": {"PasswordPrompt": "Always"}, "Keys": {"@odata.id": "/redfish/v1/Kept"}}`
	g, b := NewWithT(t), startFake(t, handlers{
		"Kept": ok(kept), "Schema": ok(`{"$schema": "", "enumDescriptions": {"Token": "Log in with a token."}}`),
		"Account": ok(`{"Password": "hush", "SNMP": {"AuthenticationKey": "hush", "CommunityStrings": [{"CommunityString": "hush"}]},
			"Attributes": {"Users.2.SHA256Password": "hush", "Users.2.SHA256PasswordSalt": "hush", "Users.2.IPMIKey": "hush",
			"Unlock": "hush"}, "HttpHeaders": [{"X-Own": "hush"}], "Token": "hush-1234", "KeyString": "hush",
			"Pairs": [{"Name": "BindPassword", "Value": "hush"}]}`),
		"Registry": ok(`{"RegistryEntries": {"Attributes": [{"CurrentValue": "hush-5678", "AttributeName": "Unlock", "Type": "Password"},
			{"AttributeName": "PasswordPrompt", "Type": "Enumeration"}]}}`),
		"Text": ok(`{"Image": "https://user:hu/sh@files.example/a.iso?X-Signature=hush", "Log": "Logged in with ` + password + `",
			"Note": "Session hush-1234 opened", "Shadow": "root:$6$hush$hushhush:0", "JsonBody": "{\"Password\": \"hush\"}",
			"Pem": "-----BEGIN RSA PRIVATE KEY-----\nhush\n-----END RSA PRIVATE KEY-----"}`),
		"Broken": ok(`{"Password": "hush",`),
		"Export": ok(`<Config><Password>hush</Password></Config>`),
		"Echo": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "Bad header "+r.Header.Get("Authorization"), http.StatusBadRequest)
		},
	})

	r := record(t.Context(), t, optionsFor(b.URL))

	g.Expect(r.Err).NotTo(HaveOccurred())
	g.Expect(r.text(g)).NotTo(MatchRegexp(`hu/?sh|` + password + `|YWRtaW46`))
	g.Expect(r.read(g, "Account")).To(HaveKeyWithValue("Password", BeNil()))
	g.Expect(r.read(g, "Text")).To(HaveKeyWithValue("Image", "https://files.example/a.iso?X-Signature=[removed]"))
	g.Expect(document.Decode([]byte(kept))).To(Equal(r.read(g, "Kept")))
	g.Expect(r.text(g)).To(ContainSubstring("Log in with a token."))
	g.Expect(os.Stat(r.folder)).To(HaveField("Mode()", os.ModeDir|0o700))
}

func TestIdentitiesAreReplacedAlikeEverywhereOnRequest(t *testing.T) {
	const uuid = "4c4c4544-0035-3410-8050-c6c04f314733"
	b := startFake(t, handlers{
		"Systems": func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "Systems") {
				ok(`{"Members": `+links(root+"/Systems/QSBP7410")+`}`)(w, r)
				return
			}
			ok(`{"Id": "QSBP7410", "SerialNumber": "QSBP7410", "SKU": "QSBP7410", "UUID": "`+uuid+`", "HostName": "db7.corp.example",
				"Nic": {"MACAddress": "B0:7B:25:AA:01:02", "Address": "10.20.30.40", "V6": "fd12:3456::77", "SerialNumber": "X9"},
				"Option": "PXE MAC:b0-7b-25-aa-01-02 MAC(B07B25AA0102) `+strings.ToUpper(uuid)+`", "Log": "Login from 10.20.30.40.",
				"Board Serial Number": "JG8NG900142", "MAC": "AABBCCDDEE02", "Certificate": "-----BEGIN CERTIFICATE-----\nQUJD",
				"Same": {"FirmwareVersion": "2.10.1.5", "Name": "BIOS 2.10.1.5", "SubnetMask": "255.255.255.0", "Gateway": "0.0.0.0",
				"Time": "2030-01-01T12:30:45+00:00", "SerialNumber": "N/A", "MACAddress": "00:00:00:00:00:00", "Slot": "0000:3b:00",
				"DurableNameFormat": "EUI"}}`)(w, r)
		},
	})
	g, options := NewWithT(t), optionsFor(b.URL)
	plain := record(t.Context(), t, options).read(g, "Systems/QSBP7410")
	options.Anonymize = true

	r := record(t.Context(), t, options)

	g.Expect(plain).To(HaveKeyWithValue("UUID", uuid))
	g.Expect(r.Err).NotTo(HaveOccurred())
	g.Expect(r.text(g)).NotTo(MatchRegexp(`(?i)QSBP7410|4c4c4544|db7|corp|7B.?25.?AA|10\.20\.30|fd12:|QUJD|JG8NG9|AABBCC`))
	member := document.URI(document.Items[document.Object](r.read(g, "Systems"), "Members")[0])
	system := r.read(g, strings.TrimPrefix(member, root))
	mac := document.Text(system, "Nic", "MACAddress")
	g.Expect(system["SerialNumber"]).To(And(MatchRegexp(`^[A-Z]{4}\d{4}$`), Equal(system["SKU"]), Equal(filepath.Base(member))))
	g.Expect(mac).To(MatchRegexp(`^[A-F]2(:[0-9A-F]{2}){5}$`))
	g.Expect(system["Option"]).To(Equal("PXE MAC:" + strings.ToLower(strings.ReplaceAll(mac, ":", "-")) +
		" MAC(" + strings.ReplaceAll(mac, ":", "") + ") " + strings.ToUpper(document.Text(system, "UUID"))))
	g.Expect(system["Log"]).To(Equal("Login from " + document.Text(system, "Nic", "Address") + "."))
	g.Expect(system["Same"]).To(Equal(plain["Same"]))
}
