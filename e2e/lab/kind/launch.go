package kind

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/e2e/internal/operatorprofile"
	"github.com/bmclab-dev/bmclab/e2e/lab"
	"github.com/bmclab-dev/bmclab/e2e/lab/kind/agent"
	"github.com/bmclab-dev/bmclab/e2e/scenario"
)

const (
	// operatorImage is the one that the shipped manifests name. On each worker, it holds that instance's program.
	operatorImage = "localhost/metal-operator:dev"
	agentImage    = "localhost/bmclab-agent:dev"
	// filesMount is where a pod finds the site's files.
	filesMount = "/lab"
)

// Launch returns once the pod exists, without waiting for it to run.
func (s *site) Launch(instance *scenario.Instance, number int) (lab.Process, error) {
	r := newReplica(s.ctx, s.cluster, s.workerOf(instance))
	sender := lab.SenderOf(instance.Name, number)
	r.sender = sender
	create := s.createPod
	if instance.Overlay != "" {
		create = s.applyOverlay
	}
	if err := create(r, instance, sender); err != nil {
		return nil, err
	}
	if instance.Replicas > 1 {
		r.addressed = func(ctx context.Context, address netip.Addr) error { return s.namePod(ctx, r, sender, number, address) }
	}
	s.mu.Lock()
	s.replicas = append(s.replicas, r)
	s.mu.Unlock()
	go r.follow()
	return r, nil
}

// createPod makes a bare pod of the overlay's Deployment, because a stopped instance must stay down until it is started.
func (s *site) createPod(r *replica, instance *scenario.Instance, sender string) error {
	template, err := s.cluster.deployShard(s.ctx, instance)
	if err != nil {
		return err
	}
	s.cluster.serial++
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name = fmt.Sprintf("%s-%d", strings.ReplaceAll(sender, "/", "-"), s.cluster.serial)
	pod.Spec.NodeName, pod.Spec.RestartPolicy = r.worker.name, corev1.RestartPolicyNever
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "lab", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: s.dir}}})
	mount := corev1.VolumeMount{Name: "lab", MountPath: filesMount, ReadOnly: true}
	s.adapt(&pod.Spec.Containers[0], instance, mount)
	if instance.Replicas > 1 {
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{
			Name: "await-name", Image: agentImage, ImagePullPolicy: corev1.PullNever,
			Args: []string{"await", path.Join(filesMount, pod.Name)}, VolumeMounts: []corev1.VolumeMount{mount},
		})
	}
	s.cluster.audit.senders.Store(pod.Name, sender)
	r.pod, err = s.cluster.core.Pods(labNamespace).Create(s.ctx, pod, metav1.CreateOptions{})
	return err
}

// adapt gives the shipped container what an instance gets on any backend.
func (s *site) adapt(container *corev1.Container, instance *scenario.Instance, files corev1.VolumeMount) {
	// Kubernetes would expand $(NAME) in a scenario's text.
	literal := strings.NewReplacer("$", "$$").Replace
	// The lab's own flags decide these, and a bare "--watch-filter=" would clash with a selector.
	container.Args = slices.DeleteFunc(container.Args, func(arg string) bool {
		return arg == "--leader-elect" || strings.HasPrefix(arg, "--watch-filter=") || strings.HasPrefix(arg, "--manager-namespace=")
	})
	var macDatabase operatorprofile.Setting
	if s.files[macFile] != nil {
		macDatabase.Add(cmp.Or(instance.Profile, operatorprofile.Default()).MACDatabase, operatorprofile.Value, path.Join(filesMount, macFile))
	}
	for _, arg := range slices.Concat(macDatabase.Args, lab.OperatorArgs(instance), s.operatorArgs, instance.Args) {
		container.Args = append(container.Args, literal(arg))
	}
	variables := map[string]string{"BMC_CA_FILE": path.Join(filesMount, authoritiesFile), "SSL_CERT_FILE": path.Join(filesMount, authoritiesFile)}
	maps.Copy(variables, macDatabase.Env)
	maps.Copy(variables, lab.OperatorEnv(instance))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: literal(variables[name])})
	}
	container.VolumeMounts = append(container.VolumeMounts, files)
	container.ImagePullPolicy = corev1.PullNever
	// It would end a paused replica.
	container.LivenessProbe = nil
}

// namePod gives one of several replicas source addresses of its own, and only then lets it start.
func (s *site) namePod(ctx context.Context, r *replica, sender string, number int, address netip.Addr) error {
	pod := agent.Pod{Sender: sender, Address: address}
	for _, n := range r.worker.networks() {
		pod.Sources = append(pod.Sources, netip.PrefixFrom(n.replica(r.worker.index, number), n.Bits()))
	}
	if err := tell(ctx, r.worker.agent, agent.NamePod, pod); err != nil {
		return err
	}
	return tell(ctx, r.worker.agent, agent.WriteFile, agent.File{Path: path.Join(s.dir, r.pod.Name)})
}
