package scope

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// ErrNotLeading means that the lease was not renewed in time, so another replica may hold it.
var ErrNotLeading = errors.New("this replica's lease is not fresh")

// leadership is the lock of the election, and remembers its last renewal. The election itself
// notices a loss only some time after a paused process resumes, and a write could go out first.
type leadership struct {
	resourcelock.Interface
	// trusted is shorter than the time for which the other replicas wait.
	trusted time.Duration
	renewed atomic.Pointer[time.Time]
}

func newLeadership(config *rest.Config, lease metav1.ObjectMeta, renewDeadline time.Duration) (*leadership, error) {
	// One request that hangs must not use up the whole deadline.
	config = rest.CopyConfig(config)
	config.Timeout = max(renewDeadline/2, time.Second)
	leases, clientErr := coordination.NewForConfig(config)
	host, hostErr := os.Hostname()
	lock := &resourcelock.LeaseLock{LeaseMeta: lease, Client: leases, LockConfig: resourcelock.ResourceLockConfig{Identity: host + "_" + rand.Text()}}
	return &leadership{Interface: lock, trusted: renewDeadline}, errors.Join(clientErr, hostErr)
}

func (l *leadership) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Create)
}

func (l *leadership) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Update)
}

func (l *leadership) write(ctx context.Context, record resourcelock.LeaderElectionRecord, store func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	if record.HolderIdentity != l.Identity() {
		l.renewed.Store(nil)
		return store(ctx, record)
	}
	sent := time.Now()
	err := store(ctx, record)
	if err == nil {
		l.renewed.Store(&sent)
	}
	return err
}

// check passes on a nil leadership, which stands for no election.
func (l *leadership) check() error {
	if l == nil {
		return nil
	}
	if renewed := l.renewed.Load(); renewed == nil || time.Since(*renewed) > l.trusted {
		return ErrNotLeading
	}
	return nil
}
