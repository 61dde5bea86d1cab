"""What every other folder uses: errors, limits, declared settings, stored documents and wording."""
