package kind

import (
	"context"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

// authoritiesMap is where the shipped Deployment looks for the certificates to trust.
const authoritiesMap = "bmc-authorities"

// applyOverlay deploys an instance with kubectl and a shipped folder, unchanged, and then stands in for the scheduler.
func (s *site) applyOverlay(r *replica, instance *scenario.Instance, sender string) error {
	c, ctx := s.cluster, s.ctx
	rendered, err := render(instance.Overlay, func(unchanged string) string { return unchanged })
	if err != nil {
		return err
	}
	r.deployment = &rendered.deployment
	namespace := r.deployment.Namespace
	s.applied = append(s.applied, r.deployment.DeepCopy(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: authoritiesMap}})
	for _, object := range rendered.rest {
		if kind := object.GetKind(); kind != "CustomResourceDefinition" && kind != "Namespace" {
			s.applied = append(s.applied, object)
		}
	}
	if _, err := c.engine.run(ctx, "exec", c.controlPlaneName(), "kubectl", "apply", "-k", path.Join(manifestsDir, instance.Overlay)); err != nil {
		return err
	}
	authorities := corev1apply.ConfigMap(authoritiesMap, namespace).WithData(map[string]string{"ca.pem": string(s.files[authoritiesFile])})
	if err := c.api.Apply(ctx, authorities, client.FieldOwner("bmclab")); err != nil {
		return err
	}

	// Every node is cordoned or tainted, so the pod waits.
	pods := c.core.Pods(namespace)
	err = await(ctx, "a pod of "+r.deployment.Name, func(ctx context.Context) (bool, error) {
		unplaced, err := pods.List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName="})
		if err != nil {
			return false, err
		}
		for _, pod := range unplaced.Items {
			if strings.HasPrefix(pod.Name, r.deployment.Name+"-") && pod.DeletionTimestamp == nil {
				r.pod = &pod
			}
		}
		return r.pod != nil, nil
	})
	if err != nil {
		return err
	}
	c.audit.senders.Store(r.pod.Name, sender)
	return pods.Bind(ctx, &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: r.pod.Name}, Target: corev1.ObjectReference{Kind: "Node", Name: r.worker.name},
	}, metav1.CreateOptions{})
}
