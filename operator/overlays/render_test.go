// Package overlays_test checks the shipped manifests as kustomize renders them.
package overlays_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

const (
	defaultInstance = "../config/default"
	plainOverlay    = "watch-filter-experimental"
	shardOverlay    = "shard-experimental"
)

type manifests []*unstructured.Unstructured

func render(g Gomega, folder string) manifests {
	resources, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), folder)
	g.Expect(err).NotTo(HaveOccurred())
	var objects manifests
	for _, resource := range resources.Resources() {
		text, err := resource.MarshalJSON()
		g.Expect(err).NotTo(HaveOccurred())
		object := &unstructured.Unstructured{}
		g.Expect(object.UnmarshalJSON(text)).To(Succeed())
		objects = append(objects, object)
	}
	return objects
}

func (m manifests) ofKind(kinds ...string) manifests {
	return slices.DeleteFunc(slices.Clone(m), func(object *unstructured.Unstructured) bool { return !slices.Contains(kinds, object.GetKind()) })
}

func (m manifests) names() []string {
	var names []string
	for _, object := range m {
		names = append(names, object.GetKind()+"/"+object.GetName())
	}
	return names
}

func only[T any](g Gomega, m manifests, kind string) T {
	found := m.ofKind(kind)
	g.Expect(found).To(HaveLen(1), kind)
	var typed T
	g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(found[0].Object, &typed)).To(Succeed())
	return typed
}

func deploymentOf(g Gomega, folder string) appsv1.Deployment {
	return only[appsv1.Deployment](g, render(g, folder), "Deployment")
}

func TestTheDefaultHasEveryCRD(t *testing.T) {
	g := NewWithT(t)
	files, err := filepath.Glob("../config/crd/*_*.yaml")
	g.Expect(files, err).NotTo(BeEmpty())
	g.Expect(render(g, defaultInstance).ofKind("CustomResourceDefinition")).To(HaveLen(len(files)))
}

func TestEachInstanceIsUnprivilegedAndSelfContained(t *testing.T) {
	for _, folder := range []string{defaultInstance, plainOverlay, shardOverlay} {
		t.Run(folder, func(t *testing.T) {
			g := NewWithT(t)
			objects := render(g, folder)
			pod := only[appsv1.Deployment](g, objects, "Deployment").Spec.Template.Spec
			g.Expect(pod.SecurityContext.RunAsNonRoot).To(HaveValue(BeTrue()))
			g.Expect(pod.Containers[0].SecurityContext.ReadOnlyRootFilesystem).To(HaveValue(BeTrue()))

			account, binding := only[corev1.ServiceAccount](g, objects, "ServiceAccount"), only[rbacv1.ClusterRoleBinding](g, objects, "ClusterRoleBinding")
			g.Expect(pod.ServiceAccountName).To(Equal(account.Name))
			g.Expect(binding.Subjects).To(ConsistOf(rbacv1.Subject{Kind: "ServiceAccount", Namespace: "metal-operator-system", Name: account.Name}))
			g.Expect(binding.RoleRef.Name).To(Equal(only[rbacv1.ClusterRole](g, objects, "ClusterRole").Name))

			g.Expect(pod.Containers[0].Args).NotTo(ContainElement(HavePrefix("--registry-url")))
			g.Expect(pod.Containers[0].Env).To(ContainElement(corev1.EnvVar{
				Name: "REGISTRY_ADDRESS", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}},
			}))
		})
	}
}

func TestAnOverlayAddsItsFilterAndTakesNoNameOfTheDefault(t *testing.T) {
	g := NewWithT(t)
	base := render(g, defaultInstance)
	args := slices.Concat(deploymentOf(g, defaultInstance).Spec.Template.Spec.Containers[0].Args, []string{"--watch-filter=experimental"})
	for folder, shared := range map[string][]string{plainOverlay: base.ofKind("CustomResourceDefinition", "Namespace").names(), shardOverlay: {}} {
		g.Expect(deploymentOf(g, folder).Spec.Template.Spec.Containers[0].Args).To(Equal(args), folder)
		common := slices.DeleteFunc(render(g, folder).names(), func(name string) bool { return !slices.Contains(base.names(), name) })
		g.Expect(common).To(ConsistOf(shared), folder)
	}
}

func selects(g Gomega, written *metav1.LabelSelector, deployment appsv1.Deployment) bool {
	selector, err := metav1.LabelSelectorAsSelector(written)
	g.Expect(err).NotTo(HaveOccurred())
	return selector.Matches(labels.Set(deployment.Spec.Template.Labels))
}

func TestAShardAndTheDefaultSelectOnlyTheirOwnPods(t *testing.T) {
	g := NewWithT(t)
	both := []appsv1.Deployment{deploymentOf(g, defaultInstance), deploymentOf(g, shardOverlay)}
	for _, owner := range both {
		for _, other := range both {
			g.Expect(selects(g, owner.Spec.Selector, other)).To(Equal(owner.Name == other.Name), "%s selecting %s", owner.Name, other.Name)
		}
	}
}

func TestThePodMonitorMakesAJobOfEachInstance(t *testing.T) {
	type podMonitor struct {
		Spec struct {
			Selector  metav1.LabelSelector `json:"selector"`
			Endpoints []struct {
				Port        string `json:"port"`
				Relabelings []struct {
					Regex       string `json:"regex"`
					TargetLabel string `json:"targetLabel"`
				} `json:"relabelings"`
			} `json:"podMetricsEndpoints"`
		} `json:"spec"`
	}
	g := NewWithT(t)
	monitor := only[podMonitor](g, render(g, "../config/monitoring"), "PodMonitor").Spec
	endpoint := monitor.Endpoints[0]
	g.Expect(endpoint.Relabelings[0].TargetLabel).To(Equal("job"))
	job := regexp.MustCompile("^(?:" + endpoint.Relabelings[0].Regex + ")$")
	for _, folder := range []string{defaultInstance, plainOverlay, shardOverlay} {
		deployment := deploymentOf(g, folder)
		container := deployment.Spec.Template.Spec.Containers[0]
		g.Expect(selects(g, &monitor.Selector, deployment)).To(BeTrue(), folder)
		g.Expect(container.Ports).To(ContainElement(corev1.ContainerPort{Name: endpoint.Port, ContainerPort: 8080}))
		g.Expect(container.Args).To(ContainElements("--metrics-bind-address=:8080", "--metrics-secure=false"))
		g.Expect(job.ReplaceAllString(deployment.Name+"-6d4cf56db6", "$1")).To(Equal(deployment.Name))
	}
}

func TestTheAlertsComeWithThePodMonitor(t *testing.T) {
	g := NewWithT(t)
	g.Expect(render(g, "../config/monitoring").names()).To(ConsistOf("PodMonitor/metal-operator", "PrometheusRule/metal-operator"))
}
