// Command bench measures the figures in docs/performance.md, and prints them as a table. Run it with `make bench`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"text/tabwriter"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	only     = flag.String("only", "", "Run only the groups that match: discovery, hanging, scale, writes, gates, firmware, idle, simulator, check, start, suite, explore.")
	idleTime = flag.Duration("idle", 10*time.Minute, "How long the idle fleet is watched.")
	operator = flag.String("operator", "bin/metal-operator", "The program under test.")
	crds     = flag.String("crds", "", "A folder of CRDs for that program, in place of ours.")
	profile  = flag.String("operator-profile", "", "That program's profile, as for bmclab run.")

	reference     = flag.String("reference", "", "The manager of metal-operator v0.7.0, which the discovery group is then compared with.")
	referenceCRDs = flag.String("reference-crds", "", "The folder of its CRDs.")

	operatorArgs []string
)

// table collects the results.
type table struct{ rows [][4]string }

func (t *table) note(what, format string, args ...any) {
	t.rows = append(t.rows, [4]string{what, fmt.Sprintf(format, args...)})
}

// atMost adds a figure with its limit. The format is that of both.
func (t *table) atMost(what, format string, value, limit float64) {
	t.judge(what, fmt.Sprintf(format, value), "at most "+fmt.Sprintf(format, limit), value <= limit)
}

func (t *table) judge(what, value, target string, met bool) {
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	t.rows = append(t.rows, [4]string{what, value, target, verdict})
}

func (t *table) print() {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintln(out, "WHAT\tMEASURED\tTARGET")
	for _, row := range t.rows {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", row[0], row[1], row[2], row[3])
	}
	_ = out.Flush() // there is nowhere else to write
}

func main() {
	flag.Func("operator-arg", "One more argument for that program; can be repeated.", func(arg string) error {
		operatorArgs = append(operatorArgs, arg)
		return nil
	})
	flag.Parse()
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	var results table
	err := measure(&results)
	results.print()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measure(results *table) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	for _, group := range []struct {
		name    string
		measure func(context.Context, *table) error
	}{
		{"discovery", discovery}, {"hanging", hanging}, {"scale", scale}, {"writes", writes},
		{"gates", gates}, {"firmware", firmware}, {"idle", idle},
		{"simulator", simulator}, {"check", checking}, {"start", start}, {"suite", suite}, {"explore", exploring},
	} {
		if !chosen.MatchString(group.name) {
			continue
		}
		fmt.Fprintln(os.Stderr, "measuring", group.name)
		if err := group.measure(ctx, results); err != nil {
			return fmt.Errorf("%s: %w", group.name, err)
		}
	}
	return nil
}
