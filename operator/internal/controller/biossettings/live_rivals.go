package biossettings

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/operator/internal/scope"
)

var unmanagedHostField = scope.Field{
	Path: "spec.unmanagedServerRef.name",
	Of: func(object client.Object) string {
		if ref := object.(*v1alpha1.BIOSSettings).Spec.UnmanagedServerRef; ref != nil {
			return ref.Name
		}
		return ""
	},
}

// liveRivals asks the API server for all the settings that name an UnmanagedServer.
func liveRivals(ctx context.Context, c *scope.Client, host string) ([]v1alpha1.BIOSSettings, error) {
	var rivals v1alpha1.BIOSSettingsList
	err := c.Live.ListByField(ctx, &rivals, unmanagedHostField, host)
	return rivals.Items, err
}
