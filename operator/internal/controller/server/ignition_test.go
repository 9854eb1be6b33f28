package server

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func writeTemplate(t *testing.T, text []byte) string {
	path := filepath.Join(t.TempDir(), "ignition.yaml")
	NewWithT(t).Expect(os.WriteFile(path, text, 0o600)).To(Succeed())
	return path
}

func TestTheIgnitionAdmitsTheStoredLogin(t *testing.T) {
	g, login := NewWithT(t), &corev1.Secret{}
	template, err := ReadIgnition(writeTemplate(t, builtinIgnition))
	g.Expect(err).NotTo(HaveOccurred())
	options := Options{Ignition: template, ProbeImage: "probe:1", RegistryURL: "http://192.0.2.1:10000"}
	g.Expect(fillLogin(login)).To(Succeed())
	text, err := renderIgnition(options, "ab-12", login)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(text).To(MatchRegexp(`ctr run .* probe:1 .* --registry-url=http://192.0.2.1:10000 --server-uuid=ab-12\n`))
	g.Expect(text).To(And(ContainSubstring("ctr images pull probe:1"), ContainSubstring("Type=tmpfs"), Not(ContainSubstring("docker"))))

	var ignition struct {
		Passwd struct {
			Users []struct {
				Hash string   `json:"password_hash"`
				Keys []string `json:"ssh_authorized_keys"`
			}
		}
	}
	g.Expect(yaml.Unmarshal(text, &ignition)).To(Succeed())
	user := ignition.Passwd.Users[0]
	g.Expect(bcrypt.CompareHashAndPassword([]byte(user.Hash), login.Data["password"])).To(Succeed())
	signer, err := ssh.ParsePrivateKey(login.Data["pem"])
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(user.Keys[0] + "\n").To(BeEquivalentTo(ssh.MarshalAuthorizedKey(signer.PublicKey())))

	g.Expect(fillLogin(login)).To(Succeed())
	g.Expect(renderIgnition(options, "ab-12", login)).To(Equal(text), "a second pass changes nothing")
	g.Expect(renderIgnition(options, "a; reboot", login)).Error().To(MatchError(ContainSubstring("is not a UUID")))
}

func TestABadTemplateIsRefusedAtOnce(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ReadIgnition(writeTemplate(t, []byte("\n{{.Imgae}}")))).Error().To(MatchError(ContainSubstring("ignition.yaml:2")))
	g.Expect(ReadIgnition(filepath.Join(t.TempDir(), "absent"))).Error().To(MatchError(os.ErrNotExist))
}
