package lab

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"regexp"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
	"github.com/bmclab-dev/bmclab/e2e/history"
	"github.com/bmclab-dev/bmclab/redfishsim"
)

var registryFlag = regexp.MustCompile(`--registry-url=([^\s"'\\]+)`)

// parallelBoots is how many boot configurations are marked Ready at once.
const parallelBoots = 64

// bootService plays the service that prepares network boots: it marks boot
// configurations Ready, and knows which registry each one sends its host to.
type bootService struct {
	mu             sync.Mutex // guards every field
	servers        map[string]bootedServer
	configurations map[client.ObjectKey]bootConfiguration
	// firstSeen is when each boot configuration appeared, by UID.
	firstSeen map[types.UID]time.Time
	// registries maps an ignition Secret to the registry URL in it.
	registries map[client.ObjectKey]string
	// probes are the hosts whose last boot was from the network, by UUID.
	probes map[string]*probe
}

// bootedServer is how a Server names its host. Its UUID is in lower case.
type bootedServer struct{ uuid, bmc, uri string }

// bootConfiguration is a ServerBootConfiguration that is Ready.
type bootConfiguration struct {
	server   string
	created  time.Time
	ignition client.ObjectKey
}

func newBootService() *bootService {
	return &bootService{
		servers: map[string]bootedServer{}, configurations: map[client.ObjectKey]bootConfiguration{},
		registries: map[client.ObjectKey]string{}, probes: map[string]*probe{}, firstSeen: map[types.UID]time.Time{},
	}
}

func text(object *unstructured.Unstructured, fields ...string) string {
	value, _, _ := unstructured.NestedString(object.Object, fields...)
	return value
}

// observe starts a write in the group. One at a time, a large fleet would wait for the lab and not for its operator.
func (b *bootService) observe(ctx context.Context, api client.Client, writes *errgroup.Group, lapses *lapses, change history.Change) {
	b.remember(change)
	state := v1alpha1.BootConfigurationState(text(change.Object, "status", "state"))
	if change.Object.GetKind() == "ServerBootConfiguration" && !change.Deleted && (state == "" || state == v1alpha1.BootConfigurationPending) {
		writes.Go(func() error {
			err := api.Status().Patch(ctx, change.Object.DeepCopy(), mergePatch{
				"metadata": map[string]any{"resourceVersion": change.Object.GetResourceVersion()},
				"status":   map[string]any{"state": v1alpha1.BootConfigurationReady},
			})
			lapses.check("prepare the boot of", change.Object, err)
			return nil
		})
	}
}

func (b *bootService) remember(change history.Change) {
	b.mu.Lock()
	defer b.mu.Unlock()
	object, key := change.Object, client.ObjectKeyFromObject(change.Object)
	switch object.GetKind() {
	case "Server":
		b.servers[key.Name] = bootedServer{
			uuid: strings.ToLower(text(object, "spec", "systemUUID")),
			bmc:  text(object, "spec", "bmcRef", "name"), uri: text(object, "spec", "systemURI"),
		}
	case "ServerBootConfiguration":
		delete(b.configurations, key)
		b.firstSeen[object.GetUID()] = cmp.Or(b.firstSeen[object.GetUID()], change.When.Until)
		if change.Deleted {
			delete(b.firstSeen, object.GetUID())
		} else if text(object, "status", "state") == string(v1alpha1.BootConfigurationReady) {
			b.configurations[key] = bootConfiguration{
				created:  b.firstSeen[object.GetUID()],
				server:   text(object, "spec", "serverRef", "name"),
				ignition: client.ObjectKey{Namespace: key.Namespace, Name: text(object, "spec", "ignitionSecretRef", "name")},
			}
		}
	case "Secret":
		delete(b.registries, key)
		ignition, _ := base64.StdEncoding.DecodeString(text(object, "data", "ignition"))
		if match := registryFlag.FindSubmatch(ignition); match != nil && !change.Deleted {
			b.registries[key] = string(match[1])
		}
	}
}

// forget ends the reports of some hosts of a BMC, which have been replaced.
func (b *bootService) forget(bmc string, replaced func(system int) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.probes, func(_ string, p *probe) bool { return p.BMC == bmc && replaced(p.System) })
}

func (b *bootService) hostBooted(boot redfishsim.Boot) {
	b.mu.Lock()
	defer b.mu.Unlock()
	uuid := strings.ToLower(boot.UUID)
	delete(b.probes, uuid)
	if boot.Network {
		b.probes[uuid] = &probe{Boot: boot, booted: time.Now()}
	}
}
