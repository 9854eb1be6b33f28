package labtest_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/bmclab-dev/bmclab/e2e"
	"github.com/bmclab-dev/bmclab/e2e/labtest"
)

// A pause can fall between the headers and the body of a write. The test cannot aim
// a signal that well, so it sends such a write itself, under the replica's identity.
func TestAPauseInTheMiddleOfAWriteLosesNoEvidence(t *testing.T) {
	g, operator := NewWithT(t), filepath.Join(t.TempDir(), "operator")
	g.Expect(os.WriteFile(operator, []byte("#!/bin/sh\ncp \"$KUBECONFIG\" \"$0.kubeconfig\"\nexec metal-operator \"$@\""), 0o755)).To(Succeed())
	lab := labtest.Start(t, labtest.NewRunner(t, e2e.Options{Operator: operator}), oneServer)
	replica, err := clientcmd.BuildConfigFromFlags("", operator+".kubeconfig")
	g.Expect(err).NotTo(HaveOccurred())
	client, err := rest.HTTPClientFor(replica)
	g.Expect(err).NotTo(HaveOccurred())

	body, bodyWriter := io.Pipe()
	defer bodyWriter.Close()
	patch, err := http.NewRequestWithContext(t.Context(), http.MethodPatch, strings.TrimSuffix(replica.Host, "/")+"/api/v1/namespaces/default/secrets/note", body)
	g.Expect(err).NotTo(HaveOccurred())
	patch.Header.Set("Content-Type", "application/merge-patch+json")

	lab.Do(`
		- apply: {apiVersion: v1, kind: Secret, metadata: {name: note}}
		- instance: {name: prod, do: pause}
	`)
	status := make(chan int, 1)
	go func() {
		defer close(status)
		if response, err := client.Do(patch); err == nil {
			response.Body.Close()
			status <- response.StatusCode
		}
	}()
	lab.Do(`
		- eventually: {api: {verb: patch, object: Secret/default/note}}
		- never: {object: Secret/default/note, match: {metadata: {labels: {sent: late}}}}
	`)

	_, err = io.WriteString(bodyWriter, `{"metadata": {"labels": {"sent": "late"}}}`)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(bodyWriter.Close()).To(Succeed())
	g.Expect(<-status).To(Equal(http.StatusOK))
	lab.Do(`
		- instance: {name: prod, do: resume}
		- holds: {api: {verb: patch, object: Secret/default/note, status: 200}, count: 1}
		- holds: {object: Secret/default/note, match: {metadata: {labels: {sent: late}}}}
	`)
}
