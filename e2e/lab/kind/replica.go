package kind

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"strings"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/internal/supervise"
)

// unknownExit is the status of a pod that went without reporting one.
const unknownExit = -1

// replica is a pod as a [lab.Process].
type replica struct {
	ctx     context.Context
	cluster *cluster
	worker  *worker
	sender  string
	// pod is as it was created. deployment is its owner, if it has one.
	pod        *corev1.Pod
	deployment *appsv1.Deployment
	// addressed, if set, is called once the pod has an address.
	addressed func(context.Context, netip.Addr) error

	// running is closed once containerID is set, and exited once exitCode is.
	running, exited chan struct{}
	containerID     string
	exitCode        int

	mu      sync.Mutex // guards the fields below
	address netip.Addr
	printed *supervise.Tail
	// trouble is what the kubelet or the lab has to say about the pod.
	trouble string
}

func newReplica(ctx context.Context, c *cluster, w *worker) *replica {
	return &replica{
		ctx: ctx, cluster: c, worker: w, printed: &supervise.Tail{},
		running: make(chan struct{}), exited: make(chan struct{}), exitCode: unknownExit,
	}
}

func (r *replica) follow() {
	defer close(r.exited)
	pods := r.cluster.core.Pods(r.pod.Namespace)
	_, err := watchtools.Until(r.ctx, r.pod.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = "metadata.name=" + r.pod.Name
			return pods.Watch(ctx, options)
		},
	}, func(event watch.Event) (bool, error) {
		pod, ok := event.Object.(*corev1.Pod)
		if !ok {
			return false, fmt.Errorf("the watch of pod %s failed: %v", r.pod.Name, event.Object)
		}
		ended, err := r.update(pod)
		return ended || event.Type == watch.Deleted, err
	})
	r.note(err)
	r.fetchLog()
}

// update reports whether the operator's container has ended.
func (r *replica) update(pod *corev1.Pod) (bool, error) {
	if address, err := netip.ParseAddr(pod.Status.PodIP); err == nil && !r.isAt(address) {
		r.mu.Lock()
		r.address = address
		r.mu.Unlock()
		if r.addressed != nil {
			if err := r.addressed(r.ctx, address); err != nil {
				return true, err
			}
		}
	}
	for _, status := range pod.Status.ContainerStatuses {
		// A Deployment's container may have been restarted already.
		if end := cmp.Or(status.LastTerminationState.Terminated, status.State.Terminated); end != nil {
			r.exitCode = int(end.ExitCode)
			return true, messageOf(end.Reason, end.Message)
		}
		if waiting := status.State.Waiting; waiting != nil {
			r.note(messageOf(waiting.Reason, waiting.Message))
		} else if status.State.Running != nil && r.containerID == "" {
			_, r.containerID, _ = strings.Cut(status.ContainerID, "://")
			close(r.running)
		}
	}
	if pod.Status.Phase == corev1.PodFailed {
		return true, messageOf(pod.Status.Reason, pod.Status.Message)
	}
	return false, nil
}

func messageOf(reason, message string) error {
	if message == "" {
		return nil
	}
	return errors.New(reason + ": " + message)
}

func (r *replica) note(err error) {
	if err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.trouble = fmt.Sprintf("bmclab: pod %s: %s\n", r.pod.Name, err)
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (r *replica) isAt(address netip.Addr) bool { return r.currentAddress() == address }

// currentAddress is the zero one before the pod has any, and after it has ended.
func (r *replica) currentAddress() netip.Addr {
	r.mu.Lock()
	defer r.mu.Unlock()
	if isClosed(r.exited) {
		return netip.Addr{}
	}
	return r.address
}

// fetchLog keeps what it has if the pod has gone, or has not started.
func (r *replica) fetchLog() {
	stream, err := r.cluster.core.Pods(r.pod.Namespace).GetLogs(r.pod.Name, &corev1.PodLogOptions{Timestamps: true}).Stream(r.ctx)
	if err != nil {
		return
	}
	defer stream.Close()
	printed, err := readTimedLog(stream)
	r.mu.Lock()
	defer r.mu.Unlock()
	// A Deployment's pod may have been restarted, or be on its way out, and then shows less than before.
	if err == nil && (r.deployment == nil || len(printed.String()) >= len(r.printed.String())) {
		r.printed = printed
	}
}

// readTimedLog reads a log in which the kubelet has put a time before each line.
func readTimedLog(stream io.Reader) (*supervise.Tail, error) {
	tail, lines := &supervise.Tail{}, bufio.NewReader(stream)
	for {
		line, err := lines.ReadBytes('\n')
		stamp, text, _ := bytes.Cut(line, []byte(" "))
		// What has no time is the kubelet's own word, such as that the log has gone.
		if printed, badTime := time.Parse(time.RFC3339Nano, string(stamp)); badTime == nil {
			tail.AddAt(printed, text)
		} else {
			tail.AddAt(time.Now(), line)
		}
		if errors.Is(err, io.EOF) {
			return tail, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// Lines returns those that the last call of Output has fetched.
func (r *replica) Lines(most int) []supervise.Line {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.printed.Lines(most)
}

func (r *replica) Output() string {
	if !isClosed(r.exited) {
		r.fetchLog()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.printed.String() + r.trouble
}

func (r *replica) Exited() <-chan struct{} { return r.exited }

func (r *replica) ExitCode() int {
	<-r.exited
	return r.exitCode
}

func (r *replica) Pause()  { r.signal(agent.Pause) }
func (r *replica) Resume() { r.signal(agent.Resume) }

// signal waits for the kubelet to name the container, which it does a moment after the start.
func (r *replica) signal(order agent.Order) {
	ctx, cancel := context.WithTimeout(r.ctx, startPatience)
	defer cancel()
	var err error
	select {
	case <-r.exited:
		return
	case <-r.running:
		err = tell(r.ctx, r.worker.agent, agent.Signal, agent.Signalling{ContainerID: r.containerID, Order: order})
	case <-ctx.Done():
		err = errors.New("it did not start")
	}
	// A replica that cannot be steered must not go on as if it had been.
	if err != nil {
		r.note(errors.Join(fmt.Errorf("cannot %s it: %w", order, err), r.delete()))
	}
}

// Terminate leaves a Deployment's pod to the kubelet, which would restart it otherwise.
func (r *replica) Terminate() {
	if r.deployment == nil {
		r.signal(agent.Terminate)
	} else {
		r.note(r.scaleToZero())
	}
}

func (r *replica) Kill() {
	if r.deployment != nil {
		// Paused, it cannot act on the kubelet's SIGTERM.
		r.Pause()
		r.note(r.scaleToZero())
	}
	r.signal(agent.Kill)
	<-r.exited
}

func (r *replica) scaleToZero() error {
	r.fetchLog()
	return r.cluster.api.Patch(r.ctx, r.deployment.DeepCopy(), client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":0}}`)))
}

func (r *replica) delete() error {
	return client.IgnoreNotFound(r.cluster.core.Pods(r.pod.Namespace).Delete(r.ctx, r.pod.Name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}))
}

// remove makes sure that the replica cannot act in the next scenario.
func (r *replica) remove() error {
	r.Kill()
	return r.delete()
}
