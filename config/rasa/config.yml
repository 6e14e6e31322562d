recipe: default.v1
assistant_id: wakeful-sample
language: en
pipeline:
  - name: KeywordIntentClassifier
    case_sensitive: false
  - name: FallbackClassifier
policies:
  - name: RulePolicy
