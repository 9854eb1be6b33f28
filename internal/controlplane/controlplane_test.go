package controlplane_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"

	"github.com/bmclab-dev/bmclab/internal/controlplane"
)

func TestAWatchNeedsNoResourceVersion(t *testing.T) {
	g := NewWithT(t)
	plane, err := controlplane.Start(t.Context(), controlplane.Options{Progress: t.Output()})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(plane.Stop()).To(Succeed()) })
	core := kubernetes.NewForConfigOrDie(plane.Admin).CoreV1()
	named := metav1.ObjectMeta{Name: "first"}
	_, err = core.Secrets("default").Create(t.Context(), &corev1.Secret{ObjectMeta: named}, metav1.CreateOptions{})
	g.Expect(err).NotTo(HaveOccurred())
	// A write of another kind takes etcd past the last version that the cache of Secrets has seen.
	_, err = core.ConfigMaps("default").Create(t.Context(), &corev1.ConfigMap{ObjectMeta: named}, metav1.CreateOptions{})
	g.Expect(err).NotTo(HaveOccurred())

	watcher, err := core.Secrets("default").Watch(t.Context(), metav1.ListOptions{})
	g.Expect(err).NotTo(HaveOccurred())
	defer watcher.Stop()

	var event watch.Event
	g.Eventually(watcher.ResultChan(), time.Minute).Should(Receive(&event))
	g.Expect(event.Type).To(Equal(watch.Added), "%v", event.Object)
	g.Expect(event.Object).To(HaveField("Name", "first"))
}
