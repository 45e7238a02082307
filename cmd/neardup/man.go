package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func manCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "man",
		Short:   "Print the manual page",
		Example: "  neardup man | man -l -",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return writeMan(cmd.OutOrStdout(), cmd.Root()) },
	}
}

// writeMan sets the help of every command as one page of roff.
func writeMan(w io.Writer, root *cobra.Command) error {
	var page strings.Builder
	roff := strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n.", "\n\\&.", "\n'", "\n\\&'").Replace
	verbatim := func(text string) {
		if text != "" {
			fmt.Fprintf(&page, ".PP\n.nf\n%s\n.fi\n", roff(text))
		}
	}
	option := func(flag *pflag.Flag) {
		if argument, usage := pflag.UnquoteUsage(flag); flag.Name != "help" {
			name := "--" + flag.Name
			if flag.Shorthand != "" {
				name = "-" + flag.Shorthand + ", " + name
			}
			fmt.Fprintf(&page, ".TP\n\\fB%s\\fR \\fI%s\\fR\n%s\n", roff(name), roff(argument), roff(usage))
		}
	}

	fmt.Fprintf(&page, ".\\\" -*- coding: UTF-8 -*-\n.TH NEARDUP 1 \"\" \"neardup %s\"\n.SH NAME\nneardup \\- %s\n",
		roff(root.Version), strings.ToLower(root.Short))
	page.WriteString(".SH DESCRIPTION\n" + roff(root.Long) + "\n.SH OPTIONS\n")
	root.PersistentFlags().VisitAll(option)
	page.WriteString(".SH COMMANDS\n")
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			fmt.Fprintf(&page, ".SS neardup %s\n%s.\n", roff(cmd.Use), roff(cmd.Short))
			verbatim(cmd.Long)
			verbatim(cmd.Example)
			cmd.LocalNonPersistentFlags().VisitAll(option)
		}
	}
	page.WriteString(
		".SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage, 3 stopped by \\-\\-max\\-drop, 130 interrupted.\n")
	_, err := io.WriteString(w, page.String())
	return err
}
