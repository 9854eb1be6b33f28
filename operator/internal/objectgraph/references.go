package objectgraph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/access"
	"github.com/bmclab-dev/bmclab/operator/internal/macdb"
)

// ReferenceFields maps each kind's reference fields to the kind that they name. A path goes through every item of a list.
var ReferenceFields = map[string]map[string]string{
	"BIOSSettings": {"spec.serverRef": "Server", "spec.unmanagedServerRef": "UnmanagedServer", "spec.serverMaintenanceRef": "ServerMaintenance"},
	"BIOSVersion": {
		"spec.serverRef": "Server", "spec.unmanagedServerRef": "UnmanagedServer",
		"spec.serverMaintenanceRef": "ServerMaintenance", "spec.image.secretRef": "Secret",
	},
	"BIOSVersionSet": {"spec.biosVersionTemplate.image.secretRef": "Secret"},
	"BMC":            {"spec.endpointRef": "Endpoint", "spec.bmcSecretRef": "BMCSecret", "spec.bmcSettingsRef": "BMCSettings"},
	"BMCSettings": {
		"spec.BMCRef": "BMC", "spec.serverMaintenanceRefs.serverMaintenanceRef": "ServerMaintenance", "spec.variables.valueFrom.objectFieldRef": "BMC",
		"spec.variables.valueFrom.configMapKeyRef": "ConfigMap", "spec.variables.valueFrom.secretKeyRef": "Secret",
	},
	"BMCSettingsSet": {
		"spec.bmcSettingsTemplate.variables.valueFrom.objectFieldRef":  "BMC",
		"spec.bmcSettingsTemplate.variables.valueFrom.configMapKeyRef": "ConfigMap",
		"spec.bmcSettingsTemplate.variables.valueFrom.secretKeyRef":    "Secret",
	},
	"BMCVersion":    {"spec.bmcRef": "BMC", "spec.serverMaintenanceRefs": "ServerMaintenance", "spec.image.secretRef": "Secret"},
	"BMCVersionSet": {"spec.bmcVersionTemplate.image.secretRef": "Secret"},
	"BMCUser":       {"spec.bmcRef": "BMC", "spec.bmcSecretRef": "BMCSecret", "status.effectiveBMCSecretRef": "BMCSecret"},
	"Server": {
		"spec.bmcRef": "BMC", "spec.bmc.bmcSecretRef": "BMCSecret", "spec.serverClaimRef": "ServerClaim", "spec.serverMaintenanceRef": "ServerMaintenance",
		"spec.bootConfigurationRef": "ServerBootConfiguration", "spec.maintenanceBootConfigurationRef": "ServerBootConfiguration", "spec.biosSettingsRef": "BIOSSettings",
	},
	"ServerBootConfiguration": {"spec.serverRef": "Server", "spec.ignitionSecretRef": "Secret"},
	"ServerClaim":             {"spec.serverRef": "Server", "spec.ignitionSecretRef": "Secret", "spec.userDataRef": "Secret"},
	"ServerMaintenance": {
		"spec.serverRef": "Server", "spec.serverBootConfigurationTemplate.spec.serverRef": "Server", "spec.serverBootConfigurationTemplate.spec.ignitionSecretRef": "Secret",
	},
	"UnmanagedServer": {"spec.bmcRef": "BMC", "spec.bmc.bmcSecretRef": "BMCSecret"},
}

// OwnerField is the Field of the link from a child to its controller.
const OwnerField = "metadata.ownerReferences"

// Link is a reference whose target exists.
type Link struct {
	From, To *Object
	Field    string
}

func (g *Graph) link(from *Object) {
	add := func(field string, id ID) {
		// A target is in the namespace that the reference gives or implies, or is cluster-scoped.
		if to := cmp.Or(g.Find(id), g.Find(ID{Kind: id.Kind, Name: id.Name})); to != nil {
			link := Link{From: from, To: to, Field: field}
			from.Out, to.In = append(from.Out, link), append(to.In, link)
		} else if strings.Contains(id.Namespace+id.Name, "$(") {
			from.Unresolved = append(from.Unresolved, id)
		}
	}
	fields := ReferenceFields[from.ID.Kind]
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		for _, reference := range valuesAt(from.Object, strings.Split(field, ".")) {
			name, _ := reference["name"].(string)
			namespace, _ := reference["namespace"].(string)
			if namespace == "" && strings.HasSuffix(field, ".image.secretRef") {
				namespace = g.managerNamespace(from)
			}
			add(field, ID{fields[field], cmp.Or(namespace, from.ID.Namespace), name})
		}
	}
	// A set needs no child of its own for a host that has left its scope.
	owner := metav1.GetControllerOf(from)
	if owner != nil && owner.APIVersion == v1alpha1.GroupVersion.String() && !isSet(owner.Kind) {
		add(OwnerField, ID{owner.Kind, from.ID.Namespace, owner.Name})
	}
}

// managerNamespace is the namespace of an object's owner, which is where that publishes its scope.
// With no owner running, it is a variable, so that the reference counts as unresolved.
func (g *Graph) managerNamespace(object *Object) string {
	if owners := g.Owners(object); len(owners) > 0 {
		namespace, _, _ := strings.Cut(owners[0].Lease, "/")
		return namespace
	}
	return "$(manager-namespace)"
}

// isSet reports whether a kind fans a template out over many targets. The API names each such kind after its children.
func isSet(kind string) bool {
	child, found := strings.CutSuffix(kind, "Set")
	return found && slices.Contains(v1alpha1.Kinds(), child)
}

func valuesAt(value any, path []string) (found []map[string]any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, valuesAt(item, path)...)
		}
	case map[string]any:
		if len(path) == 0 {
			return []map[string]any{value}
		}
		return valuesAt(value[path[0]], path[1:])
	}
	return found
}

// ByAddress groups the objects that themselves hold a BMC's address, which for an Endpoint is its MAC address.
func (g *Graph) ByAddress() map[string][]*Object {
	groups := map[string][]*Object{}
	for _, object := range g.Objects {
		if address := g.AddressOf(object); address != "" {
			groups[address] = append(groups[address], object)
		}
	}
	return groups
}

// AddressOf returns an object's key in [Graph.ByAddress], or nothing.
func (g *Graph) AddressOf(o *Object) string {
	var host, port string
	switch {
	case o.ID.Kind == "Endpoint":
		return macdb.Normalize(o.Text("spec", "macAddress"))
	case o.ID.Kind == "BMC":
		host, port = o.Text("spec", "access", "ip"), o.Text("spec", "protocol", "port")
		if endpoint := g.Find(ID{Kind: "Endpoint", Name: o.Text("spec", "endpointRef", "name")}); endpoint != nil {
			host = endpoint.Text("spec", "ip")
		}
	case o.Text("spec", "bmcRef", "name") == "":
		host, port = o.Text("spec", "bmc", "address"), o.Text("spec", "bmc", "protocol", "port")
	}
	if host == "" {
		return ""
	}
	return access.HostPort(host, port)
}
