package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ConditionList returns the status conditions, for code that serves several kinds.
func (b *BMC) ConditionList() *[]metav1.Condition { return &b.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *Server) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (c *ServerClaim) ConditionList() *[]metav1.Condition { return &c.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *BIOSSettings) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (u *UnmanagedServer) ConditionList() *[]metav1.Condition { return &u.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (m *ServerMaintenance) ConditionList() *[]metav1.Condition { return &m.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *BIOSSettingsSet) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (e *Endpoint) ConditionList() *[]metav1.Condition { return &e.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (u *BMCUser) ConditionList() *[]metav1.Condition { return &u.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *BMCSettings) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (c *ServerBootConfiguration) ConditionList() *[]metav1.Condition { return &c.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (v *BIOSVersion) ConditionList() *[]metav1.Condition { return &v.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *BIOSVersionSet) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *BMCSettingsSet) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (v *BMCVersion) ConditionList() *[]metav1.Condition { return &v.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (s *BMCVersionSet) ConditionList() *[]metav1.Condition { return &s.Status.Conditions }

// ConditionList returns the status conditions, for code that serves several kinds.
func (r *ServerReadinessRule) ConditionList() *[]metav1.Condition { return &r.Status.Conditions }
