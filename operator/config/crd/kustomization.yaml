apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - metal.ironcore.dev_biossettings.yaml
  - metal.ironcore.dev_biossettingssets.yaml
  - metal.ironcore.dev_bmcs.yaml
  - metal.ironcore.dev_bmcsecrets.yaml
  - metal.ironcore.dev_bmcsettings.yaml
  - metal.ironcore.dev_bmcusers.yaml
  - metal.ironcore.dev_endpoints.yaml
  - metal.ironcore.dev_serverbootconfigurations.yaml
  - metal.ironcore.dev_serverclaims.yaml
  - metal.ironcore.dev_servermaintenances.yaml
  - metal.ironcore.dev_servers.yaml
  - metal.ironcore.dev_unmanagedservers.yaml
