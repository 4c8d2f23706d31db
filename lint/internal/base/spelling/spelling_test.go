package spelling_test

import (
	"testing"

	"github.com/helmvet/helmvet/lint/internal/base/spelling"
)

func TestClosest(t *testing.T) {
	candidates := []string{"replicaCount", "image", "images", "ip", "名前"}
	for word, want := range map[string]string{
		"replica_count": "replicaCount", "replcaCuont": "replicaCount", "imgae": "image",
		"replicas": "", "id": "", "名札": "", "replicaCount": "",
	} {
		if got := spelling.Closest(word, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
