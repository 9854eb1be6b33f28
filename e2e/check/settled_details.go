package check

import (
	"encoding/json"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/internal/credential"
	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/redfishsim"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

// The goals here are those of the reference behaviour, for an object that has its state.

func (e *endState) detailsOfBMC(v *version, r route) Finding {
	if !e.offers(v, operatorprofile.Reference) {
		return Finding{}
	}
	if v.text("status", "firmwareVersion") != e.lastState[r.bmc].FirmwareVersion {
		return untrue("does not show the version of its firmware")
	}
	for _, server := range e.naming("Server", "bmcRef", v) {
		labels := server.Object.GetLabels()
		for key, value := range v.Object.GetLabels() {
			if labels[key] != value && metav1.IsControlledBy(server.Object, v.Object) && e.sees(v, server) && !isExternal(v) && e.routeOf(server).isClear() && !server.isDeleting() {
				return unreached("has not given a Server its labels (%s)", server)
			}
		}
	}
	if subscribed := FindCondition(v.Object, v1alpha1.ConditionSubscribed); subscribed != nil && subscribed.Status == "True" && !e.wasHandled(r.bmc) && e.subscriptions(r.bmc) < 2 {
		return untrue("says Subscribed, but its BMC lacks a subscription")
	}
	return Finding{}
}

// subscriptions counts those that the instances have made on a BMC, and not removed.
func (e *endState) subscriptions(bmc string) (count int) {
	for _, request := range e.Fleet.Requests {
		if request.BMC == bmc && request.Op == journal.Subscribe && request.Applied {
			count += map[string]int{http.MethodPost: 1, http.MethodDelete: -1}[request.Method]
		}
	}
	return count
}

// doubtedBMC finds a BMC object that is Ready for another machine than it was pinned to, although nobody has accepted that one.
func (e *endState) doubtedBMC(v *version, r route) Finding {
	replaced := e.lastReplacement(r.bmc)
	isStranger := len(e.lastState[r.bmc].Systems) == 1 && anyBy(e.byName[v.String()], replaced, func(earlier *version) bool {
		return earlier.Object.GetUID() == v.Object.GetUID() && earlier.When.Until.Before(replaced) && earlier.state() == string(v1alpha1.BMCStateEnabled)
	})
	mayBeAccepted := slices.ContainsFunc(e.versions, func(other *version) bool {
		isHost := other.Object.GetKind() == "Server" || other.Object.GetKind() == "UnmanagedServer"
		return other.operation() == v1alpha1.OperationAcceptReplacement || isHost && (other.Deleted || other.isDeleting())
	})
	if isStranger && !mayBeAccepted && !e.relabelled && e.offers(v, operatorprofile.MachinePinning) && readyCondition(v).Status == "True" {
		return untrue("is Ready, although another machine answers at its address")
	}
	return Finding{}
}

func (e *endState) detailsOfServer(v *version, r route) Finding {
	light := v.text("spec", "indicatorLED")
	switch {
	case !e.offers(v, operatorprofile.Reference):
	case v.text("status", "biosVersion") != r.system.BIOSVersion:
		return untrue("does not show the version of its BIOS")
	case (light == "Lit" || light == "Off") && v.text("status", "indicatorLED") != light && FindCondition(v.Object, v1alpha1.ConditionIndicatorLEDSet) == nil:
		return unreached("has not set its light")
	case claimOf(v) == "" && !e.relabelled && slices.ContainsFunc(e.naming("ServerBootConfiguration", "serverRef", v), func(configuration *version) bool {
		return metav1.IsControlledBy(configuration.Object, v.Object)
	}):
		return leftOver("keeps the boot configuration of its discovery")
	}
	return Finding{}
}

// detailsOfClaim takes a claim that is Bound, and its Server, which may be nil.
func (e *endState) detailsOfClaim(v, server *version) Finding {
	configuration := e.live("ServerBootConfiguration/" + v.Object.GetNamespace() + "/" + v.Object.GetName())
	switch {
	case server == nil || !e.offers(v, operatorprofile.Reference):
	case configuration == nil || e.sees(v, configuration) && configuration.text("spec", "image") != v.text("spec", "image"):
		return unreached("has no boot configuration with its image")
	case !strings.EqualFold(v.text("status", "systemUUID"), server.text("spec", "systemUUID")):
		return untrue("does not record its host")
	}
	return Finding{}
}

// variablesOf returns pairs of a $(KEY) and its text in JSON. It resolves only those of Secrets and ConfigMaps
// that are named outright, and that the owner can read.
func (e *endState) variablesOf(settings *version) (pairs []string, resolved bool) {
	for _, variable := range decode[v1alpha1.BMCSettings](settings).Spec.Variables {
		kind, ref := "ConfigMap", variable.ValueFrom.ConfigMapKeyRef
		if ref == nil {
			kind, ref = "Secret", variable.ValueFrom.SecretKeyRef
		}
		if ref == nil {
			return nil, false
		}
		source := e.live(path.Join(kind, ref.Namespace, ref.Name))
		if !e.sees(settings, source) || source.field("data", ref.Key) == nil {
			return nil, false
		}
		value := source.text("data", ref.Key)
		if kind == "Secret" {
			value = credential.Data(source.Object)[ref.Key]
		}
		quoted, _ := json.Marshal(value) // text always encodes
		pairs = append(pairs, "$("+variable.Key+")", string(quoted[1:len(quoted)-1]))
	}
	return pairs, true
}

// wasSent finds Applied BMC settings of one PATCH that is not the last which the BMC carried out at its URI, if any was sent there.
func (e *endState) wasSent(settings *version, r route, variables []string) Finding {
	wanted := decode[v1alpha1.BMCSettings](settings).Spec.Settings
	if len(wanted) != 1 || e.wasHandled(r.bmc) || e.rerouted || !e.offers(settings, operatorprofile.Reference) {
		return Finding{}
	}
	key := slices.Collect(maps.Keys(wanted))[0]
	uri, isPatch := strings.CutPrefix(key, http.MethodPatch+" ")
	var want, got any
	var tried bool
	for _, request := range e.Fleet.Requests {
		if isPatch && request.BMC == r.bmc && request.Method == http.MethodPatch && path.Clean(request.Path) == path.Clean(uri) {
			if tried = true; request.Applied {
				_ = json.Unmarshal([]byte(request.Body), &got) // the BMC has read it
			}
		}
	}
	body := strings.NewReplacer(variables...).Replace(wanted[key])
	isPlain := !strings.Contains(strings.ToLower(body), "password") && json.Unmarshal([]byte(body), &want) == nil
	if tried && isPlain && mismatch(want, got, nil) != "" {
		return untrue("says Applied, but the BMC was last given other values")
	}
	return Finding{}
}

// lacksPassword reports whether the password that a BMCUser calls effective was never sent to its BMC, in a write or a login.
func (e *endState) lacksPassword(user *version, r route) bool {
	secret := e.live("BMCSecret/" + user.text("status", "effectiveBMCSecretRef", "name"))
	return secret != nil && !slices.ContainsFunc(e.Fleet.Credentials, func(seen redfishsim.Credential) bool {
		return seen.BMC == r.bmc && seen.Secret == credential.Data(secret.Object)[v1alpha1.PasswordKey]
	})
}
