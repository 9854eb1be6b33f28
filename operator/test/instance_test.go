package test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/fault"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// fetch returns "STATUS BODY". The metrics endpoint makes its own certificate, so that is not checked.
func fetch(method, url, token, body string) (string, error) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := (&http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %s", response.StatusCode, text), err
}

func (r *rig) tokenOf(name string) string {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
	r.Expect(admin.Create(r.t.Context(), account)).To(Succeed())
	var request authenticationv1.TokenRequest
	r.Expect(admin.SubResource("token").Create(r.t.Context(), account, &request)).To(Succeed())
	return request.Status.Token
}

func TestMetricsAndLogsCarryTheScope(t *testing.T) {
	r := newRig(t)
	address := r.port().Address()
	t.Setenv("SCOPE_ANNOTATION", "forgotten")
	running := r.start("--metrics-bind-address="+address, "--webhook-port=9443")
	r.Expect(r.fleet.Faults().Add(fault.Rule{Name: "broken", Request: journal.Filter{BMCs: []string{r.id + "-broken"}}, Effect: fault.Effect{Status: 500}})).To(Succeed())
	r.enrol(redfishsim.Spec{Name: r.id})
	broken := r.enrol(redfishsim.Spec{Name: r.id + "-broken"})
	r.withFilter("foreign").enrol(redfishsim.Spec{Name: r.id + "-foreign"})
	r.await("Server", r.id+"-system-0", "WaitingForBootConfiguration")
	r.await("BMC", broken.Name(), "InternalServerError")

	url, scraper := "https://"+address+"/metrics", r.tokenOf(r.id)
	r.Eventually(fetch).WithArguments("GET", url, "", "").Should(HavePrefix("401"))
	r.Expect(fetch("GET", url, "forged", "")).To(HavePrefix("401"))
	r.Expect(fetch("GET", url, scraper, "")).To(HavePrefix("403"))
	r.Expect(admin.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: r.id},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "system:monitoring"},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: "default", Name: r.id}},
	})).To(Succeed())

	scope := v1alpha1.WatchFilterLabel + "=" + r.id
	series := func(name, rest string) OmegaMatcher {
		return ContainSubstring("\n%s{instance_scope=%q,%s", name, scope, rest)
	}
	r.Eventually(fetch).WithArguments("GET", url, scraper, "").Should(And(
		series("metal_owned_objects", `kind="BMC"} 2`),
		series("metal_bmc_requests_total", `code="200",method="GET"}`),
		series("metal_bmc_request_errors_total", fmt.Sprintf("address=%q}", broken.Addr())),
		series("metal_bmc_request_duration_seconds_count", `method="PATCH"} 1`),
		series("metal_server_state", fmt.Sprintf(`server="%s-system-0",state="Discovery"} 1`, r.id)),
		series("metal_server_reconciliation_total", `result="success"}`),
		series("controller_runtime_reconcile_total", `controller="bmc"`),
	))
	r.Expect(running.lines()).To(And(HaveEach(ContainSubstring(`"scope"=%q`, scope)), ContainElement(MatchRegexp("no effect.*--webhook-port")), ContainElement(ContainSubstring("SCOPE_ANNOTATION has no effect"))))
}

func TestAnInstanceWarnsOfAScopeThatCanOverlapIts(t *testing.T) {
	r := newRig(t)
	r.start("--watch-filter=apart")
	r.start()
	// A `notin` would own what other tests have left, and dial ports that are no longer theirs.
	selecting := r.start("--watch-filter=", fmt.Sprintf("--watch-label-selector=%s in (%s, spare)", v1alpha1.WatchFilterLabel, r.id))
	r.Eventually(selecting.lines).Should(ContainElement(MatchRegexp(`can own the same objects.*"otherScope"="[^"]*=%s"`, r.id)))
	selecting.stop()
	r.Expect(selecting.lines()).NotTo(ContainElement(ContainSubstring("=apart")))
}

func TestAlertsOfItsOwnBMCsBecomeEvents(t *testing.T) {
	r := newRig(t)
	port := r.port()
	receiver := "http://" + port.Address()
	r.start("--event-url="+receiver, fmt.Sprint("--event-port=", port.Number))
	hardware := r.enrol(redfishsim.Spec{Name: r.id}, "serverLifecycle: External")
	r.withFilter("foreign").enrol(redfishsim.Spec{Name: r.id + "-foreign"})
	r.Eventually(r.condition("BMC", r.id, "Subscribed")).Should(HavePrefix("Subscribed"))

	submit := strings.Replace(hardware.URL(), "//", "//admin:password@", 1) + "/redfish/v1/EventService/Actions/EventService.SubmitTestEvent"
	response, err := r.fleet.Client().Post(submit, "application/json", strings.NewReader(`{"MessageId": "Lab.1.0.Fan", "Message": "A fan has stopped", "Severity": "Critical"}`))
	r.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	r.Expect(response.StatusCode).To(BeNumerically("<", 300))
	r.Eventually(func() ([]corev1.Event, error) {
		var events corev1.EventList
		err := admin.List(t.Context(), &events)
		return events.Items, err
	}).Should(ContainElement(And(HaveField("InvolvedObject.Name", r.id), HaveField("Reason", "CriticalAlert"), HaveField("Message", "Lab.1.0.Fan: A fan has stopped"))))

	r.Expect(fetch("POST", receiver+"/serverevents/alerts/"+r.id+"-foreign", "", "{}")).To(HavePrefix("404"))
	r.Expect(fetch("POST", receiver+"/serverevents/alerts/"+r.id, "", "{")).To(HavePrefix("400"))
}
