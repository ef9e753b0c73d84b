"""What every trained or downloaded model needs: the loop, runs, hardware and workers."""
