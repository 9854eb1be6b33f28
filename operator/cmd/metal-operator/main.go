// Command metal-operator runs the metal.ironcore.dev controllers for one scope.
package main

import (
	"flag"
	"fmt"
	"os"

	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/operator/internal/manager"
	"github.com/bmclab-dev/bmclab/operator/internal/version"
)

const usage = `metal-operator runs the metal.ironcore.dev controllers for one scope.

Examples:
  metal-operator --probe-image=PROBE --probe-os-image=OS --registry-url=http://192.0.2.1:10000 --protocol=https
  metal-operator --watch-filter=az-a --leader-elect ...
  ENABLE_ANNOTATION_SCOPING=true SCOPE_ANNOTATION=test metal-operator ...

Flags:
`

func main() {
	var options manager.Options
	var logging zap.Options
	options.BindFlags(flag.CommandLine)
	logging.BindFlags(flag.CommandLine)
	printVersion := flag.Bool("version", false, "Print the version.")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if *printVersion {
		fmt.Println("metal-operator", version.String())
		return
	}
	// Parsing stops at the first argument that is no flag, so a --watch-filter after it would be lost.
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "metal-operator: unexpected argument %q; write flags as --name=value\n", flag.Arg(0))
		os.Exit(2)
	}

	logger := zap.New(zap.UseFlagOptions(&logging), zap.WriteTo(plaintext.Escaping(os.Stderr)))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	if err := manager.Run(signals.SetupSignalHandler(), options, config.GetConfig); err != nil {
		fmt.Fprintln(os.Stderr, "metal-operator:", plaintext.Block(err.Error()))
		os.Exit(1)
	}
}
