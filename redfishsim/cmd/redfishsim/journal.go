package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bmclab-dev/bmclab/internal/plaintext"
	"github.com/bmclab-dev/bmclab/redfishsim/control"
	"github.com/bmclab-dev/bmclab/redfishsim/journal"
)

func (r *remote) journalCommand() *cobra.Command {
	var query control.JournalQuery
	var ops []string
	var follow, applied bool
	cmd := r.command("journal", "Show who sent what", cobra.NoArgs, func(cmd *cobra.Command, client *control.Client, _ []string) error {
		for _, op := range ops {
			query.Filter.Ops = append(query.Filter.Ops, journal.Op(op))
		}
		if cmd.Flags().Changed("applied") {
			query.Filter.Applied = &applied
		}
		show := func(page control.JournalPage) error { return r.printEntries(cmd, page) }
		if follow {
			if err := client.FollowJournal(cmd.Context(), query, show); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		}
		page, err := client.Journal(cmd.Context(), query)
		if err != nil {
			return err
		}
		if len(page.Entries) == 0 {
			if err := noteUnknownBMCs(cmd, client, query.Filter.BMCs); err != nil {
				return err
			}
		}
		return show(page)
	})
	cmd.Example = "  redfishsim journal --follow --op Write\n  redfishsim journal --bmc bmc-0 --status 401 --json"
	flags := cmd.Flags()
	flags.BoolVarP(&follow, "follow", "f", false, "go on until interrupted")
	flags.StringSliceVar(&query.Filter.Senders, "from", nil, "only from this `sender`")
	flags.StringSliceVar(&query.Filter.BMCs, "bmc", nil, "only to the BMC of this `name`")
	flags.StringSliceVar(&ops, "op", nil, fmt.Sprintf("only this `op`: one of %v", journal.Ops()))
	flags.StringSliceVar(&query.Filter.Methods, "method", nil, "only this HTTP `method`")
	flags.StringArrayVar(&query.Filter.Paths, "path", nil, "only paths that fit this `pattern`, in which * is any run of characters")
	flags.IntSliceVar(&query.Filter.Statuses, "status", nil, "only this HTTP `status`; 0 is no reply")
	flags.BoolVar(&applied, "applied", false, "only requests that were carried out, or with =false the others")
	flags.Uint64Var(&query.After, "after", 0, "only entries after this sequence `number`")
	return r.bindJSON(cmd)
}

// noteUnknownBMCs keeps a misspelt name from passing for a BMC that saw nothing.
// It is no error, since the BMC may have been removed.
func noteUnknownBMCs(cmd *cobra.Command, client *control.Client, names []string) error {
	if len(names) == 0 {
		return nil
	}
	bmcs, err := client.BMCs(cmd.Context())
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(bmcs, func(b control.BMC) bool { return b.Name == name }) {
			fmt.Fprintf(cmd.ErrOrStderr(), "No running BMC is called %q; see 'redfishsim list'.\n", name)
		}
	}
	return nil
}

func (r *remote) printEntries(cmd *cobra.Command, page control.JournalPage) error {
	if page.Dropped > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "The journal was full and dropped %d of its entries; see serve --journal-limit.\n", page.Dropped)
	}
	for _, entry := range page.Entries {
		var err error
		if r.json {
			err = plaintext.WriteJSON(cmd.OutOrStdout(), entry, "")
		} else {
			_, err = fmt.Fprintln(cmd.OutOrStdout(), formatEntry(entry))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// formatEntry uses fixed widths, since a stream cannot be measured first.
func formatEntry(e journal.Entry) string {
	status := "-"
	if e.Status != 0 {
		status = strconv.Itoa(e.Status)
	} else if !e.Done {
		status = "..."
	}
	words := []string{e.Method, e.Path, e.Body}
	if name := cmp.Or(e.Fault, e.Quirk); name != "" {
		words = append(words, "["+name+"]")
	}
	line := fmt.Sprintf("%5d %s %-10s %-12s %-12s %-3s", e.Seq, e.Time.Local().Format("15:04:05.000"), e.BMC, printable(e.Sender), e.Op, status)
	for _, word := range words {
		if word != "" {
			line += " " + printable(word)
		}
	}
	return strings.TrimRight(line, " ")
}
