package server

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	_ "embed"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"text/template"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
)

// DefaultIgnitionPath is where a template is looked for. If there is none, a built-in one is used.
const DefaultIgnitionPath = "/etc/metal-operator/ignition-template.yaml"

// passwordHashAnnotation keeps the hash beside its password. A new salt in each pass would rewrite the ignition each time.
const passwordHashAnnotation = v1alpha1.Group + "/password-hash"

//go:embed ignition.yaml
var builtinIgnition []byte

// plainUUID guards a command line from a UUID, which comes from the BMC.
var plainUUID = regexp.MustCompile(`^[0-9A-Za-z-]+$`)

// ignitionValues are what a template can use.
type ignitionValues struct{ Image, Flags, SSHPublicKey, PasswordHash string }

// ReadIgnition reads a template, and tries it out.
func ReadIgnition(path string) (*template.Template, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && path == DefaultIgnitionPath {
		text, err = builtinIgnition, nil
	}
	if err != nil {
		return nil, err
	}
	parsed, err := template.New(path).Parse(string(text))
	if err == nil {
		err = parsed.Execute(io.Discard, ignitionValues{})
	}
	if err != nil {
		return nil, err
	}
	return parsed, nil
}

func renderIgnition(options Options, uuid string, login *corev1.Secret) ([]byte, error) {
	if !plainUUID.MatchString(uuid) {
		return nil, &access.Obstacle{Reason: v1alpha1.ReasonUnknownSystem, Message: fmt.Sprintf("systemUUID %q is not a UUID", uuid)}
	}
	var ignition bytes.Buffer
	err := options.Ignition.Execute(&ignition, ignitionValues{
		Image:        options.ProbeImage,
		Flags:        "--registry-url=" + options.RegistryURL + " --server-uuid=" + uuid,
		SSHPublicKey: string(bytes.TrimSpace(login.Data["pub"])),
		PasswordHash: login.Annotations[passwordHashAnnotation],
	})
	return ignition.Bytes(), err
}

// fillLogin gives a Secret the key and the password with which an administrator can look into a host under discovery.
func fillLogin(secret *corev1.Secret) error {
	if secret.Annotations[passwordHashAnnotation] != "" {
		return nil
	}
	if len(secret.Data) == 0 {
		_, key, err := ed25519.GenerateKey(nil)
		if err != nil {
			return err
		}
		private, privateErr := ssh.MarshalPrivateKey(key, "")
		public, publicErr := ssh.NewPublicKey(key.Public())
		if err := errors.Join(privateErr, publicErr); err != nil {
			return err
		}
		secret.Data = map[string][]byte{"pem": pem.EncodeToMemory(private), "pub": ssh.MarshalAuthorizedKey(public), "password": []byte(rand.Text())}
	}
	// The password has 128 random bits, so a slow hash would add nothing but delay.
	hash, err := bcrypt.GenerateFromPassword(secret.Data["password"], bcrypt.MinCost)
	metav1.SetMetaDataAnnotation(&secret.ObjectMeta, passwordHashAnnotation, string(hash))
	return err
}
