package job

// Events is how a job tells its caller what happens on the way.
type Events interface {
	// Searching and Searched stand before and after the reading and the search.
	Searching(inputs []string)
	Searched()
	// Loaded says that the records have been read into memory.
	Loaded(records int)
	// Progress gives the stage, and roughly which share of the search is done.
	Progress(stage string, done float64)

	// OnDisk says that the job works in a folder.
	OnDisk(Folder)
	// OnSlurm says that the tasks of a stage have been handed over.
	OnSlurm(stage string, tasks int)
	// Notice is a line that the user may care to read, and Warning one that they must.
	Notice(format string, args ...any)
	Warning(error)

	// OnInterrupt gives what to call if the process ends without waiting for the job.
	OnInterrupt(cleanUp func())
}

// Folder describes the work folder of a job as it starts.
type Folder struct {
	Path     string
	Limit    int64 // the bytes of memory that the job may take
	Finished int   // tasks that an earlier run has left
	IsUsual  bool  // the job streams whatever its limit
	Stale    bool  // it held work for other inputs or settings
}
