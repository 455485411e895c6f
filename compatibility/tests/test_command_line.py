"""Plants each kind of break in help as clap prints it."""

from __future__ import annotations

import unittest

from compatibility import command_line, help_text

HELP = """\
Print a log

Usage: berth logs [OPTIONS] --pool <POOL> <ID> [SHELL] [-- <WORD>...]

Arguments:
  <ID>       A task
  [SHELL]    [possible values: bash, zsh]
  [WORD]...  What to look for

Options:
  -f, --follow           Go on to the end, unlike --tail
      --pool <POOL>      [env: BERTH_POOL=]
      --teams [<TEAMS>]
      --format <FORMAT>
          How to print it [possible values: text, json]
"""


class HelpTest(unittest.TestCase):
    def expect(self, changes: dict[str, str], *breaks: str) -> None:
        changed = HELP
        for old, new in changes.items():
            self.assertIn(old, changed)
            changed = changed.replace(old, new)
        found = command_line.breaks({"logs": help_text.verb(HELP)}, {"logs": help_text.verb(changed)})
        self.assertEqual(found, list(breaks))

    def test_removed_flag(self) -> None:
        self.expect({"--follow": "--watch"}, "logs --follow: the flag was removed")

    def test_removed_short_flag(self) -> None:
        self.expect({"-f, ": "    "}, "logs -f: the flag was removed")

    def test_flag_that_needs_a_value(self) -> None:
        self.expect({"[<TEAMS>]": "<TEAMS>"}, "logs --teams: the flag now needs a value")

    def test_flag_that_takes_no_value(self) -> None:
        self.expect({" [<TEAMS>]": ""}, "logs --teams: the flag no longer takes a value")

    def test_renamed_variable(self) -> None:
        self.expect({"BERTH_POOL": "POOL"}, "logs --pool: the variable BERTH_POOL is no longer read")

    def test_removed_value_of_a_flag(self) -> None:
        self.expect({"text, json": "text"}, "logs --format: the possible value 'json' was removed")

    def test_removed_value_of_an_argument(self) -> None:
        self.expect({"bash, zsh": "zsh"}, "logs, argument 2: the possible value 'bash' was removed")

    def test_free_value_made_a_list(self) -> None:
        self.expect({"A task": "[possible values: 1]"}, "logs, argument 1: the value must now be one of a list")

    def test_flag_made_required(self) -> None:
        self.expect({"[OPTIONS]": "[OPTIONS] --format <FORMAT>"}, "logs --format: the flag is now required")

    def test_choice_of_flags_made_required(self) -> None:
        self.expect(
            {"[OPTIONS]": "[OPTIONS] <--format <FORMAT>|--follow>"}, "logs --format|--follow: the flag is now required"
        )

    def test_argument_made_required(self) -> None:
        self.expect({"[SHELL]": "<SHELL>"}, "logs, argument 2: the argument is now required")

    def test_new_required_argument(self) -> None:
        self.expect({"  [WORD]": "  <RANK>\n  [WORD]"}, "logs, argument 3: the argument is now required")

    def test_removed_argument(self) -> None:
        self.expect(
            {" [-- <WORD>...]": "", "  [WORD]...  What to look for\n": ""},
            "logs, argument --: the argument was removed",
        )

    def test_argument_that_no_longer_repeats(self) -> None:
        self.expect({"[WORD]...": "[WORD]"}, "logs, argument --: the argument no longer repeats")

    def test_an_argument_may_go_only_if_the_one_before_it_repeats(self) -> None:
        without_shell = {"  [SHELL]    [possible values: bash, zsh]\n": ""}
        self.expect(without_shell, "logs, argument 2: the argument was removed")
        self.expect({**without_shell, "<ID>": "<ID>..."})

    def test_verb_made_required(self) -> None:
        text = "Usage: berth pool [COMMAND]\n\nCommands:\n  list  List pools\n"
        old = help_text.verb(text)
        new = help_text.verb(text.replace("[COMMAND]", "<COMMAND>"))
        self.assertEqual(command_line.breaks({"pool": old}, {"pool": new}), ["pool: a further verb is now required"])

    def test_additions_are_no_break(self) -> None:
        self.expect(
            {
                "text, json": "text, json, csv",
                "  [WORD]": "  [RANK]\n  [WORD]",
                "Options:\n": "Options:\n  -a, --all  Everything\n",
                "[OPTIONS] --pool <POOL>": "[OPTIONS] <--pool <POOL>|--all>",
                "<ID>": "[TASK]",
            }
        )

    def test_text_that_is_not_help_is_refused(self) -> None:
        with self.assertRaises(help_text.UnreadableHelp):
            help_text.verb("")
