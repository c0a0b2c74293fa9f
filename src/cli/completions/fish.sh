# Each line with NAME is repeated for each subcommand.
complete -c rtk -f -n __fish_use_subcommand -a @NAME@ -d @DESCRIPTION@
complete -c rtk -n '__fish_seen_subcommand_from @NAME@' @OPTIONS@
complete -c rtk -n '__fish_seen_subcommand_from @NAME@' -a '@CHOICES@'
