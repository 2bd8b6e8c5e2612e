"""What a user takes away: tables, a report and a script."""
