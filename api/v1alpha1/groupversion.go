// Package v1alpha1 holds the metal.ironcore.dev kinds, and the labels,
// annotations and condition reasons that go with them.
//
// +kubebuilder:object:generate=true
// +groupName=metal.ironcore.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Group is the API group of every kind here.
const Group = "metal.ironcore.dev"

// GroupVersion is the group and version of every kind here.
var GroupVersion = schema.GroupVersion{Group: Group, Version: "v1alpha1"}

// Kinds returns the names of the kinds, each after those that it normally refers to.
func Kinds() []string {
	return []string{
		"BMCSecret", "Endpoint", "BMC", "BMCUser", "Server", "UnmanagedServer", "ServerClaim", "ServerMaintenance",
		"ServerBootConfiguration", "BIOSSettingsSet", "BIOSSettings", "BMCSettingsSet", "BMCSettings",
		"BIOSVersionSet", "BIOSVersion", "BMCVersionSet", "BMCVersion", "ServerReadinessRule",
	}
}

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&BIOSSettings{}, &BIOSSettingsList{},
		&BIOSSettingsSet{}, &BIOSSettingsSetList{},
		&BIOSVersion{}, &BIOSVersionList{},
		&BIOSVersionSet{}, &BIOSVersionSetList{},
		&BMC{}, &BMCList{},
		&BMCSecret{}, &BMCSecretList{},
		&BMCSettings{}, &BMCSettingsList{},
		&BMCSettingsSet{}, &BMCSettingsSetList{},
		&BMCUser{}, &BMCUserList{},
		&BMCVersion{}, &BMCVersionList{},
		&BMCVersionSet{}, &BMCVersionSetList{},
		&Endpoint{}, &EndpointList{},
		&Server{}, &ServerList{},
		&ServerBootConfiguration{}, &ServerBootConfigurationList{},
		&ServerClaim{}, &ServerClaimList{},
		&ServerMaintenance{}, &ServerMaintenanceList{},
		&ServerReadinessRule{}, &ServerReadinessRuleList{},
		&UnmanagedServer{}, &UnmanagedServerList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
