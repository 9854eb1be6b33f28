package main

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bmclab-dev/bmclab/api/v1alpha1"
)

const (
	// completerName is the program that kubectl asks to complete `kubectl metal`. A link to this one serves.
	completerName     = "kubectl_complete-metal"
	completionTimeout = 3 * time.Second
)

// argumentsOf turns a call under the completer's name into a request for completions.
func argumentsOf(commandLine []string) []string {
	if filepath.Base(commandLine[0]) == completerName {
		return append([]string{cobra.ShellCompRequestCmd}, commandLine[1:]...)
	}
	return commandLine[1:]
}

// completeObject offers the kinds, and after the slash the names in the cluster.
func completeObject(cluster connect) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) (offered []string, directive cobra.ShellCompDirective) {
		directive = cobra.ShellCompDirectiveNoFileComp
		kind, _, hasKind := strings.Cut(typed, "/")
		if len(args) > 0 && !strings.Contains(args[0], "/") {
			return nil, directive
		} else if !hasKind {
			return []string{"bmc/", "endpoint/", "server/", "unmanagedserver/"}, directive | cobra.ShellCompDirectiveNoSpace
		}
		ctx, cancel := context.WithTimeout(command.Context(), completionTimeout)
		defer cancel()
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(movableKind(kind) + "List"))
		if api, err := cluster(); err != nil || api.List(ctx, &list) != nil {
			return nil, directive // a shell cannot show an error
		}
		for _, object := range list.Items {
			offered = append(offered, kind+"/"+object.Name)
		}
		return offered, directive
	}
}
