"""`/staff`: the pages for the people behind the bot. They exist only with BOT_STAFF_PASSWORD."""
