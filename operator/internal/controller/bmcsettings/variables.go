package bmcsettings

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

// placeholder matches $(KEY), and $$(KEY), which stands for that text itself.
var placeholder = regexp.MustCompile(`\$?\$\([^()]+\)`)

// sourceKey is only the kind for a name that depends on a variable, and so could be any.
func sourceKey(kind, namespace, name string) string {
	if placeholder.MatchString(namespace + name) {
		return kind
	}
	return kind + "/" + namespace + "/" + name
}

func bmcKey(name string) string { return sourceKey("BMC", "", name) }

func sourcesOf(object client.Object) []string {
	spec := object.(*v1alpha1.BMCSettings).Spec
	keys := []string{bmcKey(spec.BMCRef.Name)}
	for _, item := range spec.ServerMaintenanceRefs {
		if ref := item.ServerMaintenanceRef; ref != nil {
			keys = append(keys, sourceKey("ServerMaintenance", ref.Namespace, ref.Name))
		}
	}
	for _, variable := range spec.Variables {
		switch from := variable.ValueFrom; {
		case from.ObjectFieldRef != nil:
			keys = append(keys, bmcKey(from.ObjectFieldRef.Name))
		case from.ConfigMapKeyRef != nil:
			keys = append(keys, sourceKey("ConfigMap", from.ConfigMapKeyRef.Namespace, from.ConfigMapKeyRef.Name))
		case from.SecretKeyRef != nil:
			keys = append(keys, sourceKey("Secret", from.SecretKeyRef.Namespace, from.SecretKeyRef.Name))
		}
	}
	return keys
}

// variables are the resolved variables of one BMCSettings.
type variables struct {
	values  map[string]string
	secrets []string
	// unknown has the placeholders met that name no variable.
	unknown []string
}

func resolve(ctx context.Context, reader scope.Reader, settings *v1alpha1.BMCSettings) (*variables, error) {
	v := &variables{values: map[string]string{}}
	for _, variable := range settings.Spec.Variables {
		value, err := v.read(ctx, reader, settings, variable.ValueFrom)
		if err != nil {
			reason := v1alpha1.ReasonInvalidSpec
			if apierrors.IsNotFound(err) {
				reason = v1alpha1.ReasonNotFound
			}
			return nil, &access.Obstacle{Reason: reason, Message: v.redact(fmt.Sprintf("variable %s: %s", variable.Key, err))}
		}
		v.values[variable.Key] = value
	}
	return v, nil
}

func (v *variables) read(ctx context.Context, reader scope.Reader, settings *v1alpha1.BMCSettings, from v1alpha1.VariableSource) (string, error) {
	switch {
	case from.FieldRef != nil:
		// metal-operator's sample of a BMCSettingsSet spells the reference as the other kinds do.
		return fieldOf(settings, strings.Replace(v.expand(from.FieldRef.FieldPath), "spec.bmcRef.", "spec.BMCRef.", 1))
	case from.ObjectFieldRef != nil:
		var object v1alpha1.BMC
		if err := reader.Get(ctx, client.ObjectKey{Name: v.expand(from.ObjectFieldRef.Name)}, &object); err != nil {
			return "", err
		}
		return fieldOf(&object, v.expand(from.ObjectFieldRef.FieldPath))
	case from.ConfigMapKeyRef != nil:
		var source corev1.ConfigMap
		return readKey(ctx, reader, v.expandSelector(from.ConfigMapKeyRef), &source, &source.Data)
	default:
		var source corev1.Secret
		value, err := readKey(ctx, reader, v.expandSelector(from.SecretKeyRef), &source, &source.Data)
		v.secrets = append(v.secrets, value)
		return value, err
	}
}

func readKey[V string | []byte](ctx context.Context, reader scope.Reader, selector v1alpha1.KeySelector, source client.Object, data *map[string]V) (string, error) {
	if err := reader.Get(ctx, client.ObjectKey{Namespace: selector.Namespace, Name: selector.Name}, source); err != nil {
		return "", err
	}
	value, found := (*data)[selector.Key]
	if !found {
		return "", fmt.Errorf("%s %q has no key %q", scope.KindOf(source), selector.Name, selector.Key)
	}
	return string(value), nil
}

func fieldOf(object client.Object, path string) (string, error) {
	whole, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return "", err
	}
	dotted, key, hasKey := strings.Cut(path, "[")
	fields := strings.Split(dotted, ".")
	if hasKey {
		fields = append(fields, strings.Trim(strings.TrimSuffix(key, "]"), `'"`))
	}
	switch value, _, _ := unstructured.NestedFieldNoCopy(whole, fields...); value.(type) {
	case string, bool, int64:
		return fmt.Sprint(value), nil
	default:
		return "", fmt.Errorf("%s %q has no text, number or boolean at %s", scope.KindOf(object), object.GetName(), path)
	}
}

// expand does not look into the values that it puts in.
func (v *variables) expand(text string) string {
	return v.expandWith(text, func(value string) string { return value })
}

func (v *variables) expandWith(text string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "$$") {
			return match[1:]
		}
		if value, known := v.values[match[2:len(match)-1]]; known {
			return escape(value)
		}
		v.unknown = append(v.unknown, match)
		return match
	})
}

func (v *variables) expandSelector(selector *v1alpha1.KeySelector) v1alpha1.KeySelector {
	return v1alpha1.KeySelector{Namespace: v.expand(selector.Namespace), Name: v.expand(selector.Name), Key: v.expand(selector.Key)}
}

// expandSettings escapes what goes into a JSON body, so that a quote in a password stays part of the password.
func (v *variables) expandSettings(settings map[string]string) map[string]string {
	expanded := map[string]string{}
	for key, text := range settings {
		if strings.Contains(key, " ") {
			expanded[key] = v.expandWith(text, inJSONString)
		} else {
			expanded[key] = v.expand(text)
		}
	}
	return expanded
}

func inJSONString(value string) string {
	quoted, _ := json.Marshal(value) // a string always can be
	return string(quoted[1 : len(quoted)-1])
}

// redact is for a message in which a BMC may have echoed a value.
func (v *variables) redact(message string) string {
	for _, secret := range v.secrets {
		if secret != "" {
			message = strings.NewReplacer(secret, "***", inJSONString(secret), "***").Replace(message)
		}
	}
	return message
}
