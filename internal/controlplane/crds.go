package controlplane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Prepare installs CRDs. It returns once the default namespace exists and the CRDs can be used.
func Prepare(ctx context.Context, admin *rest.Config, crds []*apiextensionsv1.CustomResourceDefinition) error {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme)); err != nil {
		return err
	}
	api, err := client.New(admin, client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	options := envtest.CRDInstallOptions{MaxTime: startTimeout, PollInterval: 20 * time.Millisecond}
	for _, crd := range crds {
		options.CRDs = append(options.CRDs, crd.DeepCopy())
	}
	if _, err := envtest.InstallCRDs(admin, options); err != nil {
		return fmt.Errorf("installing the CRDs: %w", err)
	}
	for _, crd := range crds {
		if err := backdate(ctx, api, crd.Name); err != nil {
			return err
		}
	}
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		err := api.Get(ctx, client.ObjectKey{Name: metav1.NamespaceDefault}, &corev1.Namespace{})
		return err == nil, client.IgnoreNotFound(err)
	})
}

// backdate makes a CRD look old. For five seconds after one is established, the API server
// delays each create by two, so that its peers can catch up; this one has no peers.
func backdate(ctx context.Context, api client.Client, name string) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := api.Get(ctx, client.ObjectKey{Name: name}, &crd); err != nil {
			return err
		}
		established := apihelpers.FindCRDCondition(&crd, apiextensionsv1.Established)
		if established == nil {
			return nil
		}
		established.LastTransitionTime = metav1.NewTime(time.Now().Add(-time.Minute))
		return api.Status().Update(ctx, &crd)
	})
}

// ReadCRDs reads the CustomResourceDefinitions from the YAML files at the top of a folder, and skips other documents.
func ReadCRDs(folder fs.FS) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, entry := range entries {
		if extension := path.Ext(entry.Name()); extension != ".yaml" && extension != ".yml" {
			continue
		}
		text, err := fs.ReadFile(folder, entry.Name())
		if err != nil {
			return nil, err
		}
		decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
		for {
			crd := &apiextensionsv1.CustomResourceDefinition{}
			if err := decoder.Decode(crd); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name(), err)
			}
			if crd.Kind == "CustomResourceDefinition" {
				crds = append(crds, crd)
			}
		}
	}
	if len(crds) == 0 {
		return nil, errors.New("the folder holds no CustomResourceDefinition")
	}
	return crds, nil
}
