package serve

import "github.com/neardup/neardup/engine"

type healthReply struct {
	Version        string   `json:"version"`
	Records        int      `json:"records"`
	Added          int64    `json:"added"`
	Removed        int64    `json:"removed"`
	Loads          int      `json:"loads"`
	ReloadError    *string  `json:"reload_error,omitzero"`
	TextColumns    []string `json:"text_columns"`
	ContentColumns []string `json:"content_columns"`
	Settings       settings `json:"settings"`
}

type settings struct {
	Preset    engine.Preset  `json:"preset"`
	Shingle   engine.Shingle `json:"shingle"`
	Threshold float64        `json:"threshold"`
	Drop      engine.Verdict `json:"drop"`
}

func (s *Server) health() healthReply {
	p := s.pool.Load()
	inForce := p.index.Settings()
	return healthReply{
		Version:        s.opts.Version,
		Records:        p.index.Len(),
		Added:          p.added.Load(),
		Removed:        p.removed.Load(),
		Loads:          p.loads,
		ReloadError:    s.reloadError.Load(),
		TextColumns:    p.textColumns,
		ContentColumns: p.index.ContentColumns(),
		Settings:       settings{inForce.Preset, inForce.Shingle, inForce.Threshold, inForce.Drop},
	}
}
