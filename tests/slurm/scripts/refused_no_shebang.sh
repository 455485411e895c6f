#SBATCH --ntasks=1

env
