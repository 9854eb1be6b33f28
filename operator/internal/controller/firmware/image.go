package firmware

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/bmc"
	"github.com/bmclab-dev/bmclab/operator/internal/controller/loop"
)

func (c *Controller) secretOf(spec *v1alpha1.FirmwareTemplate) (key client.ObjectKey, named bool) {
	ref := spec.Image.SecretRef
	if ref == nil || ref.Name == "" {
		return key, false
	}
	return client.ObjectKey{Namespace: cmp.Or(ref.Namespace, c.Options.Namespace), Name: ref.Name}, true
}

// image returns the image with its credentials, or the outcome of a spec that nothing can be sent for.
func (j *job) image(ctx context.Context) (bmc.Image, loop.Outcome, error) {
	spec := j.spec.Image
	image := bmc.Image{URI: spec.URI, TransferProtocol: spec.TransferProtocol, Force: j.spec.UpdatePolicy == v1alpha1.UpdatePolicyForce}
	invalid := func(format string, args ...any) (bmc.Image, loop.Outcome, error) {
		return image, loop.Wait(v1alpha1.ReasonInvalidSpec, format, args...), nil
	}
	if version := j.spec.Version; version == "" || version != strings.TrimSpace(version) {
		return invalid("version %.100q is empty or has space around it, so no BMC could report it", version)
	}
	if strings.TrimSpace(spec.URI) == "" {
		return invalid("image.URI is empty")
	}
	key, named := j.secretOf(j.spec)
	if !named {
		return image, loop.Continue(), nil
	}
	var secret corev1.Secret
	if err := j.Client.Get(ctx, key, &secret); apierrors.IsNotFound(err) {
		j.lacksSecret = true
		return image, loop.Wait(v1alpha1.ReasonNotFound, "the image's login, in namespace %q: Secret %q not found", key.Namespace, key.Name), nil
	} else if err != nil {
		return image, loop.Outcome{}, err
	}
	username, hasUsername := secret.Data[v1alpha1.UsernameKey]
	password, hasPassword := secret.Data[v1alpha1.PasswordKey]
	if !hasUsername || !hasPassword {
		return invalid("Secret %q needs the keys username and password", key)
	}
	image.Username, image.Password = string(username), string(password)
	return image, loop.Continue(), nil
}

// These fit the private parts of any URI, such as that of an earlier spec.
var (
	userInfo = regexp.MustCompile(`://[^/\s]*@`)
	query    = regexp.MustCompile(`(://[^\s?]*\?)[^\s"']*`)
)

// hider returns what takes the image's credentials out of a BMC's words. Without the Secret, it cannot tell, and hides them all.
func (j *job) hider(ctx context.Context) func(string) string {
	image, outcome, err := j.image(ctx)
	if _, named := j.secretOf(j.spec); named && (outcome.EndsPass() || err != nil) {
		return func(string) string { return "(hidden, since it may repeat the image's credentials)" }
	}
	secrets := []string{image.Password, image.Username}
	if uri, err := url.Parse(image.URI); err == nil {
		password, _ := uri.User.Password()
		secrets = append(secrets, password, uri.RawQuery)
	}
	var spellings []string
	for _, secret := range slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" }) {
		quoted, _ := json.Marshal(secret) // a string always can be
		spellings = append(spellings, secret, string(quoted[1:len(quoted)-1]), url.QueryEscape(secret))
	}
	// The longest goes first, since one may be a part of another.
	slices.SortFunc(spellings, func(a, b string) int { return len(b) - len(a) })
	return func(text string) string {
		for _, spelling := range spellings {
			text = strings.ReplaceAll(text, spelling, "***")
		}
		return query.ReplaceAllString(userInfo.ReplaceAllString(text, "://***@"), "$1***")
	}
}
