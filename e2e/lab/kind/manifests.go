package kind

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
	"github.com/bmclab-dev/bmclab/operator"
)

const shardOverlay = "overlays/shard-experimental"

// rendering is a kustomize folder's objects, with its Deployment apart.
type rendering struct {
	deployment appsv1.Deployment
	rest       []*unstructured.Unstructured
}

// eachManifest visits the operator's shipped files.
func eachManifest(visit func(name string, content []byte) error) error {
	return fs.WalkDir(operator.Manifests, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := operator.Manifests.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}

// render builds one of the shipped folders, after an edit of its kustomization.
func render(folder string, edit func(string) string) (rendering, error) {
	var result rendering
	files := filesys.MakeFsInMemory()
	err := eachManifest(func(name string, content []byte) error {
		if name == path.Join(folder, "kustomization.yaml") {
			content = []byte(edit(string(content)))
		}
		return files.WriteFile("/"+name, content)
	})
	if err != nil {
		return result, err
	}
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, "/"+folder)
	if err != nil {
		return result, fmt.Errorf("rendering %s: %w", folder, err)
	}
	for _, resource := range resources.Resources() {
		object := &unstructured.Unstructured{}
		text, err := resource.MarshalJSON()
		if err == nil {
			err = object.UnmarshalJSON(text)
		}
		if err == nil && object.GetKind() == "Deployment" {
			err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &result.deployment)
		} else {
			result.rest = append(result.rest, object)
		}
		if err != nil {
			return result, err
		}
	}
	return result, nil
}

// shardName differs with the scope. So a fence is never changed, and no scenario can meet the last one's.
func shardName(instance *scenario.Instance) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", instance.Name, instance.WatchFilter, instance.LabelSelector))
	return fmt.Sprintf("shard-%x", sum[:4])
}

// renderShard makes an instance's copy of the recommended overlay, as a user would.
func renderShard(instance *scenario.Instance) (rendering, error) {
	shard, err := render(shardOverlay, func(kustomization string) string {
		return strings.NewReplacer(
			"'experimental'", "'"+instance.WatchFilter+"'", "=experimental", "="+instance.WatchFilter, "experimental", shardName(instance),
		).Replace(kustomization) + "namespace: " + labNamespace + "\n"
	})
	if instance.LabelSelector != "" {
		// The fence knows watch filters only.
		shard.rest = slices.DeleteFunc(shard.rest, func(object *unstructured.Unstructured) bool {
			return strings.HasPrefix(object.GetKind(), "ValidatingAdmissionPolicy")
		})
	}
	return shard, err
}

// deployShard applies an instance's account, role and fence, once, and returns the template of its pods.
func (c *cluster) deployShard(ctx context.Context, instance *scenario.Instance) (*corev1.PodTemplateSpec, error) {
	name := shardName(instance)
	if c.templates[name] == nil {
		shard, err := renderShard(instance)
		if err != nil {
			return nil, err
		}
		for _, object := range shard.rest {
			if err := c.api.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("bmclab")); err != nil {
				return nil, err
			}
		}
		c.templates[name] = &shard.deployment.Spec.Template
	}
	return c.templates[name].DeepCopy(), nil
}

// grantAll gives every instance's account more rights than its overlay does.
func (c *cluster) grantAll(ctx context.Context, rights []rbacv1.PolicyRule) error {
	name := metav1.ObjectMeta{Name: "bmclab-instances"}
	return errors.Join(c.api.Create(ctx, &rbacv1.ClusterRole{ObjectMeta: name, Rules: rights}), c.api.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: name,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: name.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.GroupKind, Name: "system:serviceaccounts:" + labNamespace}},
	}))
}
