package kind

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
)

// The worker's agent runs in this process, and a server on loopback stands for the pod.
func TestAPodsMetricsComeThroughItsNodesAgent(t *testing.T) {
	g := NewWithT(t)
	input, toAgent := io.Pipe()
	fromAgent, output := io.Pipe()
	ended := make(chan error, 1)
	go func() { ended <- agent.Serve(input, output, nil) }()
	t.Cleanup(func() {
		g.Expect(toAgent.Close()).To(Succeed())
		g.Expect(<-ended).To(Succeed())
	})
	pod := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "served "+r.URL.Path)
	}))
	defer pod.Close()
	address := netip.MustParseAddrPort(pod.Listener.Addr().String())

	r := newReplica(t.Context(), nil, &worker{agent: &session{client: agent.Connect(fromAgent, toAgent)}})
	r.sender, r.address = "prod/0", address.Addr()
	r.pod = &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Ports: []corev1.ContainerPort{{Name: "health"}, {Name: "metrics", ContainerPort: int32(address.Port())}},
	}}}}
	get := func() *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		(&site{replicas: []*replica{r}}).Metrics()["prod/0"].ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/metrics", nil))
		return reply
	}
	g.Expect(get()).To(And(HaveHTTPStatus(http.StatusOK), HaveHTTPBody("served /metrics")))
	close(r.exited)
	g.Expect(get()).To(And(HaveHTTPStatus(http.StatusBadGateway), HaveHTTPBody(ContainSubstring("prod/0: its pod is not running"))))
}
